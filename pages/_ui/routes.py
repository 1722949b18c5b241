"""Plain HTTP routes, for what does not fit a callback: uploads, job progress and pages of rows."""

from typing import Any

from flask import Blueprint, Response, jsonify, request
from werkzeug.exceptions import ClientDisconnected
from werkzeug.wsgi import LimitedStream

from som_core.errors import SomError
from som_core.recipe import Recipe
from som_core.runtime import queue, store
from som_core.runtime.catalogue import fact
from som_core.runtime.removal import delete_unused_uploads
from som_core.tables.options import ReadOptions

from . import downloads
from .access import workspace
from .row_lists import row_list

blueprint = Blueprint("som", __name__)
blueprint.register_blueprint(downloads.blueprint)


@blueprint.get("/healthz")
def health() -> Response:
    fact("schema")
    return jsonify(status="ok")


@blueprint.post("/api/upload")
def upload() -> Response:
    """The body is the file itself. It goes to disk in pieces, so its size costs no memory."""
    own, name = workspace(), request.args.get("name", "")
    request.max_content_length = 2**62  # the store has the limits
    # gunicorn ends a body that was cut short as if it were whole.
    body: Any = LimitedStream(request.stream, size) if (size := request.content_length) else request.stream
    try:
        delete_unused_uploads(own.id)
        store.check_upload(own.id, size or 0)
        if "model" in request.args:
            return jsonify(href=f"score?model={own.add_model(name, body)}")
        if source := request.args.get("score"):
            own.model(source)
            return jsonify(job=own.score(source, name, store.put_upload(own.id, body), ReadOptions()))
        return jsonify(job=own.upload(name, body, Recipe()))
    except ClientDisconnected:
        raise SomError("The upload was cut short; try it again.") from None


@blueprint.post("/api/jobs")
def jobs() -> Response:
    """The state of the workspace's open jobs and of those that this tab is watching."""
    own = workspace()
    if seen := request.args.getlist("seen"):
        own.mark_seen(*seen)
    found = own.open_jobs(*request.args.getlist("watch"))
    positions = queue.positions() if any(job.status == "waiting" for job in found) else {}
    shown = ("id", "kind", "status", "progress", "curve", "message")
    states = [
        {name: getattr(job, name) for name in shown}
        | {"active": job.status in queue.ACTIVE, "position": positions.get(job.id)}
        for job in found
    ]
    return jsonify(states)


@blueprint.post("/api/jobs/<job_id>/cancel")
def cancel(job_id: str) -> Response:
    workspace().cancel(job_id)
    return jsonify({})


@blueprint.post("/api/jobs/<job_id>/retry")
def retry(job_id: str) -> Response:
    return jsonify(job=workspace().retry(job_id))


@blueprint.get("/api/rows")
def rows() -> Response:
    listed = row_list(request.args)
    return jsonify(count=len(listed.rows), rows=listed.page(max(request.args.get("start", 0, type=int), 0)))
