"""What stays while pages change: the top bar, the notice, and the stores that carry jobs and the address."""

import time

from dash import (
    ALL,
    ClientsideFunction,
    Input,
    Output,
    clientside_callback,
    dcc,
    html,
    page_container,
    set_props,
)

from som_core.runtime.faults import sentence_for

from .controls import action

PAGES = {
    "/": "Data",
    "/train": "Train",
    "/map": "Map",
    "/segments": "Segments",
    "/outliers": "Outliers",
    "/replay": "Replay",
    "/score": "Score",
    "/export": "Share & export",
    "/runs": "Runs",
}
OTHER_PAGES = {"/compare": "Compare"}  # reached from the Runs page

INDEX = """<!DOCTYPE html>
<html lang="en">
<head>{%metas%}<title>{%title%}</title><link rel="icon" href="assets/logo.svg">{%css%}</head>
<body>{%app_entry%}<footer>{%config%}{%scripts%}{%renderer%}</footer></body>
</html>"""


def layout() -> html.Div:
    links = [html.A(name, href=f".{path}") for path, name in PAGES.items()]
    job = [
        html.Span(id="job-text"),
        html.Progress(id="job-progress", max="1", title="Progress"),
        action("Cancel", "cancel", "quiet small"),
    ]
    bar = [
        html.Span([html.Img(src="assets/logo.svg", alt=""), html.Span("SOM Explorer")], className="brand"),
        html.Nav(links),
        html.Div(job, id="job-bar", hidden=True),
        html.Span(id="whereabouts"),
    ]
    notice = [
        html.Span(id="notice-text", role="alert"),
        dcc.Link("", id="notice-link", href="./"),
        html.Span(action("Try again", "retry", "small"), id="notice-retry", hidden=True),
        action("Dismiss", "dismiss", "quiet small"),
    ]
    stores = (
        "address",
        "notice",
        "job-started",
        "job-request",
        "job-ended",
        "job-done",
        "reviewed",
        "jobs",
        "resized",
    )
    return html.Div(
        [
            html.Header(bar, className="top-bar"),
            html.Main(page_container),
            html.Div(notice, id="notice-box", hidden=True),
            html.Div(id="spoken", role="status", className="unseen"),  # the node under the keyboard's cursor
            *(dcc.Store(id=name) for name in stores),
        ],
        className="shell",
    )


def show_error(error: Exception) -> None:
    """Any callback's fault becomes a sentence, and the page stays as it was."""
    set_props("notice", {"data": {"text": sentence_for(error), "error": True, "at": time.time()}})


def start(job_id: str) -> None:
    """Hand a new job to the shell, which runs it in the background and follows it."""
    set_props("job-started", {"data": job_id})


def go(href: str) -> None:
    set_props("address", {"data": {"href": href, "at": time.time()}})


def script(name: str) -> ClientsideFunction:
    """A function in assets/."""
    return ClientsideFunction("som", name)


clientside_callback(
    script("showNotice"),
    Output("notice-box", "hidden"),
    Output("notice-box", "className"),
    Output("notice-text", "children"),
    Output("notice-link", "children"),
    Output("notice-link", "href"),
    Output("notice-retry", "hidden"),
    Input("notice", "data"),
)
clientside_callback(script("navigate"), Input("address", "data"), prevent_initial_call=True)
clientside_callback(script("followJobs"), Input("job-started", "data"))
clientside_callback(
    script("showJobs"),
    Output("job-bar", "hidden"),
    Output("job-text", "children"),
    Output("job-progress", "value"),
    Input("jobs", "data"),
)
clientside_callback(
    script("gatherView"),
    Output("view", "data"),
    Input("place", "data"),
    Input("selection", "data"),
    Input({"option": ALL}, "value"),
)
