"""One user without a browser: it sends the requests that the pages send."""

import io
import json
import time
from urllib.parse import urlencode

import pandas as pd
import requests

TRAIN_PAGE = {
    **dict.fromkeys(["rows", "cols", "sigma", "learning_rate", "iterations"], ""),
    **dict.fromkeys(["sigma_final", "epochs", "random_state"], ""),
    **{"topology": "hexagonal", "scaling": "standard", "algorithm": "auto", "neighborhood": "gaussian"},
    **{"decay": "exponential", "init": "pca", "edges": "open"},
}
LONG = {"rows": 40, "cols": 40, "iterations": 100_000_000}  # settings that train for minutes


class RefusedError(Exception):
    pass


def name_of(dependency):
    return f"{dependency['id']}.{dependency['property']}"


def request_for(callback, trigger, values):
    """`values` maps `id.property` to its value; for a pattern, to a list of (id, value)."""

    def filled(dependency):
        prop, value = dependency["property"], values[name_of(dependency)]
        if '["ALL"]' in dependency["id"]:
            return [{"id": each, "property": prop, "value": held} for each, held in value]
        return {"id": _id(dependency["id"]), "property": prop, "value": value}

    inputs = [filled(each) for each in callback["inputs"]]
    changed = inputs[[name_of(each) for each in callback["inputs"]].index(trigger)]
    if isinstance(changed, list):
        trigger = (
            json.dumps(changed[0]["id"], sort_keys=True, separators=(",", ":")) + "." + changed[0]["property"]
        )
    parts = (
        []
        if callback["no_output"]
        else [part.rsplit(".", 1) for part in callback["output"].strip(".").split("...")]
    )
    outputs = [{"id": _id(name), "property": prop} for name, prop in parts]
    return {
        "output": callback["output"],
        "outputs": outputs[0] if outputs and not callback["output"].startswith("..") else outputs,
        "inputs": inputs,
        "state": [filled(each) for each in callback["state"]],
        "changedPropIds": [trigger],
    }


def _id(text):
    return json.loads(text) if text.startswith("{") else text


def notice_in(response):
    return (
        (response.json() if response.content else {})
        .get("sideUpdate", {})
        .get("notice", {})
        .get("data", {})
        .get("text")
    )


class Client:
    def __init__(self, address):
        self.address, self.session, self.statuses, self.called = address, requests.Session(), [], 0
        self.get("/")
        self.callbacks = [
            each for each in self.get("/_dash-dependencies").json() if not each["clientside_function"]
        ]

    def send(self, method, path, **options):
        headers = {"Connection": "close"} | options.pop("headers", {})  # a kept one may be to a killed worker
        response = self.session.request(method, self.address + path, timeout=120, headers=headers, **options)
        self.statuses.append(response.status_code)
        return response

    def get(self, path, **query):
        return self.send("GET", path, params=query)

    def post(self, path, data=None, **query):
        response = self.send("POST", path, params=query, data=data)
        if not response.ok:
            raise RefusedError(response.json()["error"])
        return response.json()

    def call(self, values):
        """Fire the callback that takes exactly these; the first is the one that changed."""
        (callback,) = (c for c in self.callbacks if {*map(name_of, c["inputs"] + c["state"])} == set(values))
        response = self.send(
            "POST", "/_dash-update-component", json=request_for(callback, next(iter(values)), values)
        )
        if not response.ok or notice_in(response):
            raise RefusedError(notice_in(response) or response.json()["error"])
        return response.json() if response.content else {}

    def page(self, path, **query):
        shown = self.call(
            {"_pages_location.pathname": path, "_pages_location.search": f"?{urlencode(query)}"}
        )
        return json.dumps(shown, ensure_ascii=False)

    def upload(self, content, name="table.csv"):
        return self.started(self.post("/api/upload", content, name=name)["job"])

    def train(self, table, **settings):
        boxes = {f"setting-{name}.value": str(value) for name, value in (TRAIN_PAGE | settings).items()}
        answer = self.call({"train-button.n_clicks": 1, **boxes, "train-table.data": table})
        return self.started(answer["sideUpdate"]["job-started"]["data"])

    def retry(self, job):
        return self.started(self.post(f"/api/jobs/{job}/retry")["job"])

    def started(self, job):
        self.call({"job-request.data": time.time()})
        self.called = time.monotonic()
        return job

    def job(self, job):
        """As assets/jobs.js follows it."""
        (state,) = (each for each in self.post("/api/jobs", watch=job) if each["id"] == job)
        if state["position"] == 0 and time.monotonic() - self.called > 3:
            self.started(job)
        return state

    def ended(self, job, seconds=120):
        deadline = time.monotonic() + seconds
        while (state := self.job(job))["active"]:
            assert time.monotonic() < deadline, f"the job hangs: {state['status']}"
            time.sleep(0.2)
        self.post("/api/jobs", seen=job)
        return state

    def done(self, job):
        state = self.ended(job)
        assert state["status"] == "done", state["message"]
        return job

    def draw(self, run, layer="u-matrix"):
        request = {"run": run, "view": "map", "layer": layer, "markers": "markers"}
        return self.call({"map-request.data": request})["response"]["map-graph-base"]["data"]

    def rows(self, run):
        response = self.get("/api/rows.csv", run=run)
        assert response.ok, response.text
        return pd.read_csv(io.BytesIO(response.content))
