"""The links that let others in: a run's read-only link, and the workspace's private one."""

from urllib.parse import urlsplit

from dash import Input, Output, State, callback, ctx, html

from som_core.runtime.workspace import StoredRun
from som_core.settings import settings

from .access import in_full, private_link, share_link, workspace
from .controls import action, advanced, field, text_box
from .page import run_to_change

_THIS_COMPUTER = ("127.0.0.1", "localhost", "::1")


def share_panel(run: StoredRun) -> html.Section:
    about = (
        "A link to this run alone. Whoever has it can explore and download the run, with its rows, segments and "
        "review notes, and can change nothing."
    )
    link = workspace().link_of(run.id)
    buttons = [
        html.Button("Share", id="share", className="primary", hidden=bool(link)),
        html.Button("Stop sharing", id="revoke", hidden=not link),
    ]
    parts = [html.Div(_shared(link), id="shared"), html.Div(buttons, className="buttons")]
    return html.Section([html.H2("Share"), html.P(about, className="muted"), *parts], className="offer")


def workspace_panel() -> list:
    about = "Opens your workspace in another browser, or after cookies are cleared. Whoever has it can change it all."
    link = _copyable("private-link", "Private link", private_link(workspace().id), about)
    return [
        html.H2("Your workspace"),
        advanced(link, title="Show my private link"),
        action("Sign out", "signOut", "small") if settings().password else None,
    ]


def _shared(link: str | None) -> html.Div | None:
    return _copyable("share-link", "Read-only link", share_link(link), "") if link else None


def _copyable(name: str, label: str, path: str, about: str) -> html.Div:
    link = in_full(path)
    if urlsplit(link).hostname in _THIS_COMPUTER:
        about += " This address works only on this computer; for others, run SOM Explorer on a server."
    box = field(label, text_box(name, link, readOnly=True), "")
    return html.Div([box, action("Copy", "copy", box=name), html.Small(about)], className="copyable")


@callback(
    Output("shared", "children"),
    Output("share", "hidden"),
    Output("revoke", "hidden"),
    Input("share", "n_clicks"),
    Input("revoke", "n_clicks"),
    State("place", "data"),
    prevent_initial_call=True,
)
def share_or_revoke(_shares: int, _revokes: int, place: dict) -> tuple:
    own, run_id = workspace(), run_to_change(place).id
    (own.share if ctx.triggered_id == "share" else own.revoke)(run_id)
    link = own.link_of(run_id)
    return _shared(link), bool(link), not link
