"""A run as one HTML file that opens offline."""

import shlex
from importlib.metadata import version
from importlib.resources import files

import numpy as np
from jinja2 import Environment
from plotly.io.json import to_json_plotly
from plotly.offline import get_plotlyjs

from som_core.analysis.profiles import profile_of
from som_core.describe import describe_grid, describe_training, quality_figures
from som_core.figures.names import Viewport
from som_core.figures.segments import comparison_heatmap
from som_core.figures.style import GRAPH_CONFIG, Figure, segment_colour
from som_core.health import verdict
from som_core.views.cases import Triage, listed_cases, ranked_rows
from som_core.views.glossary import TERMS
from som_core.views.maps import cases_map, layer_for, map_of, names_map, planes_gallery, segments_map
from som_core.views.run import RunView
from som_core.views.segments import rules_of, trained_summaries
from som_core.wording import count, listing, number

TOP_ROWS = 25
_WIDTH, _HEIGHT = 900, 600
_MOST_NAMED = 300  # rows; a map of more names would show little but counts
_FEWEST_DESCRIBED = 5  # the profile of a smaller segment would give its rows away


def report_html(view: RunView, name: str, with_rows: bool = True) -> str:
    """`name` is the table's file. Without rows, it holds no ID, no name and no value of a single row."""
    model = view.model
    cases = listed_cases(view, Triage(), np.zeros(view.grid.size, bool))
    template = Environment(autoescape=True).from_string(
        files("som_core").joinpath("report.html").read_text("utf-8")
    )
    return template.render(
        name=name,
        size=f"{count(len(view.table.frame), 'row')} on a {describe_grid(model.plan)} map",
        with_rows=with_rows,
        figures={key: to_json_plotly(figure) for key, figure in _figures(view, cases, with_rows).items()},
        config=GRAPH_CONFIG,
        plotly=get_plotlyjs(),
        verdict=None if model.on_new_rows else verdict(view.findings),
        findings=[found.text for found in view.findings],
        quality=quality_figures(model),
        terms=TERMS,
        segments=_segments(view, with_rows),
        cases=_cases(view, ranked_rows(view, Triage())[:TOP_ROWS]) if with_rows else [],
        methods=_methods(view),
        command=reproducing_command(view, name),
    )


def reproducing_command(view: RunView, name: str) -> str:
    """Names given to segments, and segments made by hand, are in the model file only."""
    model = view.model
    file = f"./{name}" if name.startswith("-") else name
    if model.on_new_rows:
        return shlex.join(["som-explorer", "score", "model.som", file, "--rows", "scored.csv"])
    recipe = model.recipe.replace(segments=model.segments.count, segment_method=model.segments.method)
    choices = recipe.model_dump_json(exclude_defaults=True)
    return shlex.join(["som-explorer", "train", file, "--recipe", choices, "--rows", "scored.csv"])


def _figures(view: RunView, cases: np.ndarray, with_rows: bool) -> dict[str, Figure]:
    segments = view.model.segments
    maps = {
        "map": map_of(view, layer_for(view, "u-matrix"), view.label, "markers"),
        "segments": segments_map(view, layer_for(view, "segments")),
        "outliers": cases_map(view, cases),
    }
    if not with_rows:  # the hover of a node with one row tells that row's values
        for figure in maps.values():
            figure["data"][0]["text"] = [text.split("<br>")[0] for text in figure["data"][0]["text"]]
    elif view.roles.id and len(view.table.frame) <= _MOST_NAMED:
        maps["names"] = names_map(view, view.roles.id, Viewport(_WIDTH, _HEIGHT))
    for figure in maps.values():
        figure["layout"] |= {"dragmode": "zoom", "width": _WIDTH, "height": _HEIGHT}
    if with_rows or np.bincount(segments.of_node, view.model.hits).min() >= _FEWEST_DESCRIBED:
        maps["heatmap"] = comparison_heatmap(segments.of_node, segments.names, view.overview.summaries)
    return maps | {"planes": planes_gallery(view, _WIDTH)}


def _segments(view: RunView, with_rows: bool) -> list[dict]:
    segments, described = view.model.segments, []
    for segment, (name, rule) in enumerate(zip(segments.names, rules_of(view), strict=True)):
        profile = profile_of(segments.of_node == segment, view.model.hits, trained_summaries(view))
        shown = with_rows or profile.rows >= _FEWEST_DESCRIBED
        words = {"profile": profile.description, "rule": rule.sentence if rule else ""} if shown else {}
        described.append({"name": name, "colour": segment_colour(segment), "size": profile.size, **words})
    return described


def _cases(view: RunView, rows: np.ndarray) -> list[tuple[str, str, str]]:
    scored = view.scored(rows, explain_all=True)
    scores = [number(score, 3) for score in scored["som_outlier_score"]]
    return list(zip(view.names(rows), scores, scored["som_outlier_reason"], strict=True))


def _methods(view: RunView) -> str:
    model, plan = view.model, view.model.plan
    label = f" {view.roles.label} is the label, and was not trained on." if view.roles.label else ""
    return (
        f"SOM Explorer {version('som-explorer')} trained a {describe_grid(plan)} self-organizing map on "
        f"{count(int(model.baseline.hits.sum()), 'row')} and {count(len(model.encoder.names), 'column')} "
        f"({listing(model.encoder.names, 20)}), with scaling “{model.roles.scaling}”."
        f"{label} Training was {describe_training(plan)}, with a {plan.neighborhood.replace('_', ' ')} neighbourhood, "
        f"{plan.decay} decay and seed {model.recipe.map.random_state}. The nodes were cut into "
        f"{count(model.segments.count, 'segment')} by the method “{model.segments.method}”. A row's outlier score is "
        "its whitened distance from the ordinary rows most like it, and uses no labels."
    )
