"""What every page starts from: the table and run that the address names, or a state that says what is missing."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import wraps
from typing import Any, Literal, TypeVar

from dash import dcc, html

from som_core.choices import Choices
from som_core.errors import SettingError
from som_core.runtime.faults import sentence_for
from som_core.runtime.workspace import StoredRun, StoredTable
from som_core.views.run import RunView, Value
from som_core.views.selection import selected_nodes

from .access import workspace
from .memory import view_of

Options = Mapping[str, Any]
Checked = TypeVar("Checked", bound=Choices)


@dataclass(frozen=True)
class Place:
    table: StoredTable | None = None
    run: StoredRun | None = None


def page(
    needs: Literal["nothing", "table", "run"], shared: bool = False
) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """The layout gets what it needs (the `Place`, its table, or its run) and the address's other options.

    A run that is another's reaches only a page that needs a run, or that takes `shared` ones.
    """

    def wrap(build: Callable[..., Any]) -> Callable[..., Any]:
        @wraps(build)
        def layout(**query: Any) -> list:
            options = {name: value for name, value in query.items() if isinstance(value, str)}
            try:
                place = _find(options, shared=needs == "run" or shared)
                subject = place if needs == "nothing" else getattr(place, needs)
                content = build(subject, options) if subject else _next_step(place)
                return [content, *_stores(place, options)]
            except Exception as error:
                problem = empty_state("This cannot be shown", sentence_for(error), "Go to your data", "./")
                return [problem, *_stores(Place(), {})]

        return layout

    return wrap


def run_to_read(store: Any) -> StoredRun:
    """The run that a callback's `place` or `view` store names, if this browser may see it."""
    return workspace().viewed_run(_run_id(store))


def run_to_change(store: Any) -> StoredRun:
    return workspace().run(_run_id(store))


def open_view(store: Any) -> RunView:
    return view_of(run_to_read(store))


def choice(among: Mapping[str, Value], key: Any, what: str) -> Value:
    if not isinstance(key, str) or key not in among:
        raise SettingError(f"There is no such {what}.")
    return among[key]


def read_as(kind: type[Checked], store: Any) -> Checked:
    """What the browser sent, checked. A store may hold more than is wanted, and an empty value is the default."""
    given = store if isinstance(store, dict) else {}
    if lacking := [
        name for name, field in kind.model_fields.items() if field.is_required() and name not in given
    ]:
        raise SettingError(f"The page sent no {lacking[0]}; reload it.")
    wanted = kind.model_fields.items()
    return kind(**{name: given[name] for name, field in wanted if given.get(name) or field.is_required()})


def place_in(count: int, value: Any, what: str) -> int:
    """A number from 0 to below `count`, which the browser sent as a number or as text."""
    if not re.fullmatch(r"[0-9]{1,15}", str(value)) or int(value) >= count:
        raise SettingError(f"There is no such {what}.")
    return int(value)


def one_of(options: Options, name: str, allowed: Any, default: Any = None) -> Any:
    return options[name] if options.get(name) in list(allowed) else default


def row_in(view: RunView, value: Any) -> int | None:
    """A row's place in the run, from an option."""
    return None if value in (None, "") else place_in(len(view.placement.nodes), value, "row in the table")


def centred(*parts: Any, style: str = "") -> html.Div:
    """A page of one column."""
    return html.Div(html.Div(parts, className=f"centred {style}"), className="scrolling")


def empty_state(title: str, text: str, action: str, href: str) -> html.Div:
    parts = [html.Img(src="assets/logo.svg", alt=""), html.H1(title), html.P(text)]
    return html.Div([*parts, dcc.Link(action, href=href, className="button primary")], className="empty")


def _run_id(store: Any) -> str:
    ids = store.get("ids", store) if isinstance(store, dict) else None
    return str(ids.get("run")) if isinstance(ids, dict) else ""


def _find(options: Options, shared: bool) -> Place:
    own = workspace()
    if options.get("run"):
        run = own.viewed_run(options["run"])
        if not run.shared:
            return Place(own.table(run.table_id), run)
        if shared:
            return Place(None, run)
    table = own.table(options["table"]) if options.get("table") else next(iter(own.tables()), None)
    return Place(table, next(iter(own.runs(table.id)), None)) if table else Place()


def _next_step(place: Place) -> html.Div:
    if place.table is None:
        return empty_state("No table yet", "Upload a file or pick a sample to begin.", "Choose a table", "./")
    text = f"{place.table.name} is ready. Train a map on it, and it will appear here."
    return empty_state("No map yet", text, "Set up training", f"train?table={place.table.id}")


def _stores(place: Place, options: Options) -> list:
    ids = {"run": place.run.id} if place.run else {"table": place.table.id} if place.table else {}
    title = (
        f"{place.run.table_name} · {place.run.name}" if place.run else place.table.name if place.table else ""
    )
    shared = bool(place.run and place.run.shared)
    nodes = options.get("nodes", "") if place.run else ""
    if place.run and nodes:
        selected_nodes(nodes, place.run.result.model.grid.size)
    return [
        dcc.Store(id="place", data={"ids": ids, "title": title, "shared": shared}),
        dcc.Store(id="selection", data=nodes),
        dcc.Store(id="view"),  # the ids, the selection and the options: all that the address carries
        html.Span(id="read-only") if shared else None,  # hides what has the class `owners`
    ]
