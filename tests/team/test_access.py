import copy
import json
import re
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from tests.servers import ROOT, until
from tests.team.client import Client, RefusedError, notice_in
from tests.team.walk import Ids, callback_requests, route_requests

REFUSAL = re.compile("not in your workspace|only its owner can change it")
CALLBACK = "/_dash-update-component"


@pytest.fixture
def owner(server, content):
    owner = Client(server.address)
    table = owner.done(owner.upload(content, "private.csv"))
    run, other_run = (owner.done(owner.train(table, iterations=n)) for n in (100, 2_000))
    model = owner.post(
        "/api/upload", owner.get("/api/model.som", run=run).content, model="", name="private.som"
    )
    failed = owner.upload(b"", "private-empty.csv")
    until(lambda: owner.job(failed)["status"] == "failed")
    tab = {'{"option":"tab"}.value': "list", "segments-changed.data": 1, "job-done.data": 1}
    cards = json.dumps(owner.call(tab | {"place.data": {"ids": {"run": run}}}))
    segments = re.search(r'"segment-name": "(\w+):0"', cards)[1]
    owner.ids = Ids(table, run, other_run, model["href"].split("=")[1], failed, segments)
    return owner


def press(owner, button, run):
    clicks = dict.fromkeys([f"{button}.n_clicks", "share.n_clicks", "revoke.n_clicks"], 1)
    return json.dumps(owner.call(clicks | {"place.data": {"ids": {"run": run}}}))


def guest_of(owner, run):
    guest = Client(owner.address)
    guest.link = re.search(r"/shared/[\w-]+", press(owner, "share", run))[0]
    assert guest.get(guest.link).url.endswith(f"/map?run={run}")
    return guest


def stored(server):
    with closing(sqlite3.connect(server.data / "catalogue.db")) as catalogue:
        shelves = ("uploads", "tables", "runs", "checks", "models")
        return list(catalogue.iterdump()), {
            path for name in shelves for path in (server.data / name).rglob("*")
        }


def walk(client, ids, content):
    """The answers to all that names one of the ids, but for those that only repeat the request."""
    answers = []
    for request in filter(ids.appear_in, callback_requests(client.callbacks, ids)):
        response = client.send("POST", CALLBACK, json=request)
        if request["changedPropIds"] != ["score-source.value"]:
            answers.append((request["changedPropIds"], response))
    for method, path in route_requests(ids).values():
        answers.append((path, client.send(method, path, data=content if "upload" in path else None)))
    assert max(response.status_code for _, response in answers) < 500
    return answers


def gets_nothing(client, ids, content):
    for asked, response in walk(client, ids, content):
        assert "private" not in response.text, asked
        if not (REFUSAL.search(response.text) and response.status_code == 404) and response.json() != []:
            assert REFUSAL.search(response.text) or "No map yet" in response.text, asked
            assert set(response.json().get("response", {})) <= {"_pages_content", "_pages_store"}, asked
    return True


def test_the_walk_knows_every_route():
    code = "import app; print(*(rule.rule for rule in app.server.url_map.iter_rules()), sep='\\n')"
    rules = subprocess.run([sys.executable, "-c", code], cwd=ROOT, capture_output=True, text=True, check=True)
    own = {rule for rule in rules.stdout.splitlines() if not rule.startswith(("/_", "/assets/", "/static/"))}
    without_ids = {"/", "/<path:path>", "/healthz", "/api/sign-out", "/open/<token>", "/shared/<secret>"}
    assert own == without_ids | set(route_requests(Ids(*"abcdef")))


def test_a_stranger_gets_nothing_and_a_guest_changes_nothing(server, owner, content):
    ids, stranger = owner.ids, Client(server.address)
    guest, guest_of_another = guest_of(owner, ids.run), guest_of(owner, ids.other_run)
    before = stored(server)
    assert gets_nothing(stranger, ids, content)
    assert gets_nothing(guest_of_another, ids, content)
    seen = [response.text for _, response in walk(guest, ids, content)]
    assert stored(server) == before
    assert sum("private-A-0" in text for text in seen) >= 5
    secrets = (ids.other_run, "private.som", own_link(owner))
    assert not [secret for secret in secrets for text in seen if secret in text]

    press(owner, "revoke", ids.run)
    before = stored(server)
    assert gets_nothing(guest, ids, content)
    assert stored(server) == before
    press(owner, "share", ids.run)
    assert (guest.get(guest.link).status_code, guest.get("/api/rows", run=ids.run).status_code) == (404, 404)

    # The same requests do work for the owner, so it was not for their form that they were refused.
    for asked, response in walk(owner, ids, content)[: -len(route_requests(ids))]:
        assert response.ok, asked
        assert notice_in(response) is None or "SOM_MAX_WORKSPACE_JOBS" in notice_in(response), asked
        assert "This cannot be shown" not in response.text, asked
    assert owner.get("/api/rows", run=ids.other_run).status_code == 404


def own_link(client):
    return re.search(r"/open/[\w.-]+", client.page("/runs"))[0]


def test_the_routes_of_the_walk_work_for_the_owner(owner, content):
    for method, path in route_requests(owner.ids).values():
        assert owner.send(method, path, data=content if "upload" in path else None).ok, path
    for job in owner.post("/api/jobs"):
        owner.ended(job["id"])


def test_junk_in_any_input_is_refused_and_harms_nothing(server, owner):
    rows = owner.rows(owner.ids.run)[["Application", "som_row", "som_col"]]
    requests = {each["output"]: each for each in callback_requests(owner.callbacks, owner.ids)[:-3]}
    for request in requests.values():
        for part in ("inputs", "state"):
            for place, given in enumerate(request[part]):
                for junk in ("private\0\ud800../..", -1e308, {"run": ["private"]}):
                    bad = copy.deepcopy(request)
                    (bad[part][place][0] if isinstance(given, list) else bad[part][place])["value"] = junk
                    assert owner.send("POST", CALLBACK, json=bad).status_code < 500, bad
    for body in ({}, [], {"output": "private"}):
        assert owner.send("POST", CALLBACK, json=body).status_code == 400
    assert owner.rows(owner.ids.run)[list(rows)].equals(rows)
    for job in owner.post("/api/jobs"):
        owner.post(f"/api/jobs/{job['id']}/cancel")
    assert "private" not in server.log.read_text()


def test_a_private_link_reopens_the_workspace_but_never_replaces_one_unasked(server, owner, content):
    link, fresh, busy, lured = own_link(owner), *(Client(server.address) for _ in range(3))
    fresh.get(link)
    assert "private.csv" in fresh.page("/runs")
    assert fresh.get(link[:-2]).status_code == 404

    assert "Open another workspace?" in lured.send("GET", link, headers={"Sec-Fetch-Site": "cross-site"}).text
    assert "private.csv" not in lured.page("/runs")

    busy.done(busy.upload(content, "mine.csv"))
    assert own_link(busy) in busy.get(link).text
    assert "mine.csv" in busy.page("/runs")
    busy.send("POST", link)
    assert "private.csv" in busy.page("/runs")
    assert link.split("/")[-1] not in server.log.read_text()


@pytest.mark.parametrize(
    "headers",
    [
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
    ],
)
def test_writes_from_other_sites_are_refused(server, headers):
    client = Client(server.address)
    for path in ("/api/upload", CALLBACK, own_link(client)):
        assert client.send("POST", path, headers=headers, data=b"a\n1").status_code == 403
    assert client.send("POST", "/api/jobs", headers={"Origin": server.address}).json() == []


def test_cookies_and_headers(server):
    client = Client(server.address)
    plain, secure = (
        client.send("GET", "/", headers={"X-Forwarded-Proto": each}).headers for each in ("http", "https")
    )
    assert {"HttpOnly", "SameSite=Lax"} <= set(plain["Set-Cookie"].split("; "))
    assert ["Secure" in each["Set-Cookie"].split("; ") for each in (plain, secure)] == [False, True]
    assert ["Strict-Transport-Security" in each for each in (plain, secure)] == [False, True]
    assert "frame-ancestors 'none'" in plain["Content-Security-Policy"]
    assert "unsafe" not in re.search("script-src[^;]*", plain["Content-Security-Policy"])[0]
    assert (plain["X-Content-Type-Options"], plain["Cache-Control"]) == ("nosniff", "no-store")
    assert client.get("/nothing/here").status_code == 404
    assert (server.data / "signing.key").stat().st_mode & 0o077 == 0


def test_a_forged_cookie_opens_nothing(server, owner):
    (cookie,), forger = owner.session.cookies, Client(server.address)
    forger.session.cookies.clear()
    forger.session.cookies.set(cookie.name, cookie.value.rsplit(".", 1)[0] + ".AAAA")
    with pytest.raises(RefusedError, match="needs its cookie"):
        forger.draw(owner.ids.run)
