"""Small building blocks, so that every control has a label and a line of help."""

import re
from collections.abc import Iterable, Mapping
from typing import Any, get_args
from urllib.parse import urlencode

from dash import dcc, html
from dash.development.base_component import stringify_id

from som_core.errors import SettingError
from som_core.figures.style import GRAPH_CONFIG, Figure, figure
from som_core.settings import settings
from som_core.tables.scaling import Scaling

SCALINGS = dict(
    zip(
        get_args(Scaling),
        ["Standard (z-score)", "Robust", "Min-max", "By column maximum", "By table maximum", "None"],
        strict=True,
    )
)


def option(name: str) -> dict[str, str]:
    """The id of a control whose value the address carries."""
    return {"option": name}


def field(label: str, control: Any, help_text: str, style: str = "", **more: Any) -> html.Div:
    if isinstance(control, dcc.Input):
        parts = [html.Label(label, htmlFor=stringify_id(control.id)), control]  # type: ignore[attr-defined]
    else:  # a dropdown names itself by its value, so the label goes on a group around it
        loads_late = isinstance(control, dcc.Dropdown | dcc.Slider)  # so it gets its room beforehand
        parts = [
            html.Span(label, className="label"),
            html.Div(control, className="slot") if loads_late else control,
        ]
        more |= {"role": "group", "aria-label": label}
    return html.Div([*parts, html.Small(help_text)], className=f"field {style}", **more)


def choices(titles: Mapping[Any, str] | Iterable[str]) -> list[Any]:
    pairs = titles.items() if isinstance(titles, Mapping) else [(title, title) for title in titles]
    return [{"label": title, "value": value} for value, title in pairs]


def dropdown(name: Any, titles: Any, value: Any, empty: str | None = None, **more: Any) -> dcc.Dropdown:
    """`empty` is what no value means; without it there is always one."""
    options = choices(titles)
    more = {"searchable": len(options) > 9, "maxHeight": 340, "clearable": empty is not None} | more
    return dcc.Dropdown(options, value, id=name, placeholder=empty, **more)


def slider(name: str, least: int, most: int, value: int, **more: Any) -> dcc.Slider:
    return dcc.Slider(least, most, 1, value=value, marks=None, id=name, allow_direct_input=False, **more)


def switch(name: Any, titles: Any, value: Any) -> dcc.RadioItems:
    """A row of buttons, one of them down."""
    return dcc.RadioItems(choices(titles), value, id=name, inline=True, className="switch")


def text_box(name: Any, value: Any = None, placeholder: str = "", **more: Any) -> dcc.Input:
    """Numbers are typed as text too: a browser's number box turns a typing slip into an empty value."""
    text = "" if value is None else str(value)
    return dcc.Input(id=name, value=text, type="text", placeholder=placeholder, autoComplete="off", **more)


def typed_text(value: Any) -> str:
    """A browser's text may hold half an emoji, which cannot be stored."""
    return str(value or "").encode(errors="replace").decode()


def typed_number(text: Any, what: str, whole: bool = False) -> Any:
    """None if the box is empty. A whole number may have thousands commas, and any other a decimal comma."""
    text = typed_text(text).strip()
    try:
        if whole:
            return int(re.sub(r"[, ](?=\d{3}(?!\d))", "", text)) if text else None
        return float(text.replace(",", ".")) if text else None
    except ValueError:
        raise SettingError(f"The {what} must be a {'whole ' * whole}number, not {text!r:.30}.") from None


def action(title: str, name: str, /, style: str = "", **data: str) -> html.Button:
    """A button that needs no server: `som.actions` in assets/ holds what it does."""
    attributes: Any = {f"data-{key}": value for key, value in {"action": name, **data}.items()}
    return html.Button(title, className=style, **attributes)


def download(title: str, route: str, run_id: str, style: str = "small", **query: str) -> html.A:
    href = f"api/{route}?{urlencode({'run': run_id, **query})}"
    return html.A(title, href=href, download="", className=f"button {style}")


def drop_zone(title: str, url: str, about: str = "CSV, TSV, text, Excel or Parquet") -> html.Label:
    """assets/upload.js sends the file to `url`, and puts the file input here: Dash has no such element."""
    limit = settings().max_file_mb
    inside = [html.Strong(title), html.Small(f"{about}, up to {limit:,} MB"), html.Span(id="file-slot")]
    attributes: Any = {"data-limit-mb": limit, "data-url": url}
    return html.Label(inside, id="drop-zone", **attributes)


def advanced(*children: Any, title: str = "Advanced", is_open: bool = False) -> html.Details:
    return html.Details([html.Summary(title), html.Div(children, className="fields")], open=is_open)


def graph(name: Any, shown: Figure | None = None, height: int | str = "100%", **config: Any) -> dcc.Graph:
    blank = figure([], xaxis={"visible": False}, yaxis={"visible": False})
    return dcc.Graph(
        id=name,
        figure=shown or blank,
        config=GRAPH_CONFIG | config,
        responsive=True,
        style={"height": height},
    )


def glossary(title: str, terms: Mapping[str, str]) -> html.Details:
    lines = [html.P([html.Strong(f"{term}: "), meaning]) for term, meaning in terms.items()]
    return html.Details([html.Summary(title), *lines], className="glossary")


def note(*children: Any, kind: str = "") -> html.Div:
    return html.Div(list(children), className=f"note {kind}")


def plain_table(heads: Iterable[Any], rows: Iterable[Iterable[Any]], style: str = "") -> html.Table:
    """The first column takes the spare width and is cut short, so its text is a tooltip too."""
    top = html.Tr([html.Td() if head == "" else html.Th(head) for head in heads])
    body = [
        html.Tr([html.Td(first, title=first if isinstance(first, str) else None), *map(html.Td, others)])
        for first, *others in rows
    ]
    return html.Table([html.Thead(top), html.Tbody(body)], className=f"plain {style}")
