"""Every request that the app answers, with the ids of one workspace in it."""

import json
from dataclasses import dataclass

from pages._ui.shell import OTHER_PAGES, PAGES
from tests.team.client import TRAIN_PAGE, name_of, request_for


@dataclass(frozen=True)
class Ids:
    table: str
    run: str
    other_run: str
    model: str
    failed_job: str
    segments: str  # the key of the run's segments

    def appear_in(self, request):
        return any(
            each in json.dumps(request) for each in (self.table, self.run, self.model, self.failed_job)
        )


def values_for(ids):
    """What each control that a callback reads might hold. A new callback needs its controls here."""
    run, table = ids.run, ids.table
    clicks = ["read-again", "open-balanced", "train-button", "tune-button", "train-selection", "make-segment"]
    clicks += ["reset-segments", "check-segments", "check-outliers", "random-start", "share", "revoke"]
    clicks += ["make-map"]
    options = {
        "row": "3",
        "classes": "Class",
        "layer": "hits",
        "tab": "list",
        "fraud": "genuine",
        "budget": "9",
    }
    options |= {"ranking": None, "mode": "replay", "other": ids.other_run}
    reading = ["separator", "decimal", "header_row", "encoding", "missing"]
    return {
        **{f"{name}.n_clicks": 1 for name in clicks},
        **{f'{{"option":"{name}"}}.value': value for name, value in options.items()},
        **{f"setting-{name}.value": value for name, value in (TRAIN_PAGE | {"rows": "4"}).items()},
        **dict.fromkeys(
            ["table-id.data", "train-table.data", "reading-job.data", "score-table.value"], table
        ),
        **dict.fromkeys(
            ["job-request.data", "job-done.data", "segments-changed.data", "segment-renamed.data"], 1
        ),
        "place.data": {"ids": {"run": run}},
        "view.data": {"run": run, "nodes": "0-30", "layer": "hits"},
        "map-request.data": {"run": run, "view": "names", "viewport": {"width": 700, "height": 600}},
        "selection.data": "0-30",
        "compare-selection.data": {"side": "left", "nodes": "0-30"},
        "column-edit.data": {"place": "1", "setting": "role", "value": "ignored"},
        "table-scaling.value": "robust",
        "matrix-kind.value": "none",
        "trade-off.clickData": {"points": [{"customdata": 0}]},
        "tune-seconds.value": "1",
        '{"option":"row"}.search_value': "A-0",
        "segment-count.value": 3,
        "segment-method.value": "ward",
        "verdict.value": "confirmed",
        "review-note.value": "seen",
        "review-row.data": {"run": run, "row": 3},
        "frame.value": 1,
        "score-source.value": run,
        '{"as-categories":["ALL"]}.n_clicks': [({"as-categories": "all"}, 1)],
        '{"missing-code":["ALL"]}.n_clicks': [({"missing-code": "-200"}, 1)],
        '{"reading":["ALL"]}.value': [({"reading": name}, None) for name in reading],
        '{"sample":["ALL"]}.n_clicks': [({"sample": "iris"}, 1)],
        '{"preset":["ALL"]}.n_clicks': [({"preset": "Automatic"}, 1)],
        '{"fix":["ALL"]}.n_clicks': [({"fix": "undertrained"}, 1)],
        '{"segment-name":["ALL"]}.value': [({"segment-name": f"{ids.segments}:0"}, "Renamed")],
        '{"run-name":["ALL"]}.value': [({"run-name": run}, "Renamed")],
        '{"reuse":["ALL"]}.n_clicks': [({"reuse": run}, 1)],
    }


def callback_requests(callbacks, ids):
    """Each callback once for each of its inputs. Pages come first, and deleting last."""
    values, deleting = values_for(ids), '{"delete":["ALL"],"id":["ALL"]}.submit_n_clicks'
    queries = [f"?run={ids.run}", f"?table={ids.table}"]
    visits = [(path, query) for path in PAGES | OTHER_PAGES for query in queries]
    visits += [("/", f"?failed={ids.failed_job}"), ("/score", f"?model={ids.model}")]
    first, middle, last = [], [], []
    for callback in callbacks:
        triggers = [name_of(each) for each in callback["inputs"]]
        if "_pages_location.pathname" in triggers:
            first += [
                request_for(callback, triggers[0], dict(zip(triggers, each, strict=True))) for each in visits
            ]
        elif deleting in triggers:
            for kind in ("model", "run", "table"):
                chosen = {deleting: [({"delete": kind, "id": getattr(ids, kind)}, 1)]}
                last.append(request_for(callback, deleting, values | chosen))
        else:
            triggers = [name for name in triggers if not name.startswith("setting-")] or triggers[:1]
            middle += [request_for(callback, trigger, values) for trigger in triggers]
    return first + middle + last


def route_requests(ids):
    """By the rule that each matches."""
    run = f"?run={ids.run}"
    return {
        "/api/rows": ("GET", f"/api/rows{run}&list=cases"),
        "/api/rows.<any(csv, parquet):kind>": ("GET", f"/api/rows.csv{run}"),
        "/api/model.som": ("GET", f"/api/model.som{run}"),
        "/api/weights.csv": ("GET", f"/api/weights.csv{run}"),
        "/api/report.html": ("GET", f"/api/report.html{run}&rows=yes"),
        "/api/upload": ("POST", f"/api/upload?score={ids.run}"),
        "/api/jobs": ("POST", f"/api/jobs?watch={ids.run}&seen={ids.failed_job}"),
        "/api/jobs/<job_id>/cancel": ("POST", f"/api/jobs/{ids.run}/cancel"),
        "/api/jobs/<job_id>/retry": ("POST", f"/api/jobs/{ids.failed_job}/retry"),
    }
