"""Plain HTTP routes, for what does not fit a callback: uploads, job progress and pages of rows."""

from flask import Blueprint, Response, jsonify, request
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import ClientDisconnected

from som_core.errors import LimitError, NotFoundError, SomError
from som_core.recipe import Recipe
from som_core.runtime.jobs import ACTIVE, sentence_for
from som_core.runtime.store import check_upload_size, put_upload
from som_core.tables.options import ReadOptions

from . import downloads
from .access import workspace
from .row_lists import row_list

blueprint = Blueprint("som", __name__)
blueprint.register_blueprint(downloads.blueprint)
_OWN_HEADER = "X-Som-Explorer"  # a page on another site cannot add a header to its request


@blueprint.get("/healthz")
def health() -> Response:
    return jsonify(status="ok")


@blueprint.before_request
def refuse_other_sites() -> ResponseReturnValue | None:
    if request.method == "POST" and _OWN_HEADER not in request.headers:
        return jsonify(error="Only SOM Explorer's own pages may send this."), 403
    return None


@blueprint.after_request
def keep_private(response: Response) -> Response:
    response.headers["Cache-Control"] = "no-store"
    return response


@blueprint.post("/api/upload")
def upload() -> ResponseReturnValue:
    """The body is the file itself. It goes to disk in pieces, so its size costs no memory."""
    own, name = workspace(), request.args.get("name", "")
    check_upload_size(request.content_length or 0)
    try:
        if "model" in request.args:
            return jsonify(href=f"/score?model={own.add_model(name, request.stream)}")
        if source := request.args.get("score"):
            own.model(source)
            return jsonify(job=own.score(source, name, put_upload(own.id, request.stream), ReadOptions()))
        return jsonify(job=own.upload(name, request.stream, Recipe()))
    except ClientDisconnected:
        raise SomError("The upload was cut short; try it again.") from None


@blueprint.post("/api/jobs")
def jobs() -> Response:
    """The state of the workspace's open jobs and of those that this tab is watching."""
    own = workspace()
    for job_id in request.args.getlist("seen"):
        own.mark_seen(job_id)
    found = {job.id: job for job in own.open_jobs()}
    found |= {job_id: own.job(job_id) for job_id in request.args.getlist("watch") if job_id not in found}
    shown = ("id", "kind", "status", "progress", "curve", "message")
    states = [
        {name: getattr(job, name) for name in shown} | {"active": job.status in ACTIVE}
        for job in found.values()
    ]
    return jsonify(states)


@blueprint.post("/api/jobs/<job_id>/cancel")
def cancel(job_id: str) -> Response:
    workspace().cancel(job_id)
    return jsonify({})


@blueprint.get("/api/rows")
def rows() -> Response:
    listed = row_list(request.args)
    return jsonify(count=len(listed.rows), rows=listed.page(max(request.args.get("start", 0, type=int), 0)))


@blueprint.app_errorhandler(SomError)
@blueprint.errorhandler(OSError)
def refuse(error: Exception) -> ResponseReturnValue:
    statuses: dict[type, int] = {NotFoundError: 404, LimitError: 413}
    return jsonify(error=sentence_for(error)), statuses.get(
        type(error), 400 if isinstance(error, SomError) else 507
    )
