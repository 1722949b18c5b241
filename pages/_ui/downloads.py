"""The routes that give a run away as a file."""

from collections.abc import Iterable
from pathlib import PurePath

from flask import Blueprint, Response, request, stream_with_context
from werkzeug.utils import secure_filename

from som_core.model_file import model_bytes
from som_core.report import report_html
from som_core.runtime.workspace import StoredRun
from som_core.tables.export import csv_pieces, parquet_pieces

from .access import workspace
from .memory import view_of
from .row_lists import row_list

blueprint = Blueprint("downloads", __name__)


@blueprint.get("/api/rows.<any(csv, parquet):kind>")
def rows(kind: str) -> Response:
    listed = row_list(request.args)
    pieces = (csv_pieces if kind == "csv" else parquet_pieces)(listed.frames())
    return _attachment(stream_with_context(pieces), listed.run, f"-{listed.title}.{kind}")


@blueprint.get("/api/model.som")
def model() -> Response:
    return _attachment(model_bytes(_run().result.model), _run(), ".som")


@blueprint.get("/api/weights.csv")
def weights() -> Response:
    return _attachment(csv_pieces([_run().result.model.weights_table()]), _run(), "-weights.csv")


@blueprint.get("/api/report.html")
def report() -> Response:
    run = _run()
    text = report_html(view_of(run), run.table_name, request.args.get("rows") == "yes")
    return _attachment(text.encode(), run, "-report.html")


def _run() -> StoredRun:
    return workspace().viewed_run(request.args.get("run", ""))


def _attachment(content: Iterable[bytes] | bytes, run: StoredRun, ending: str) -> Response:
    stem = secure_filename(PurePath(run.table_name).stem)[:80] or "table"
    response = Response(
        content, mimetype="text/csv" if ending.endswith(".csv") else "application/octet-stream"
    )
    response.headers.set("Content-Disposition", "attachment", filename=stem + ending)
    return response
