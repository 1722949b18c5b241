"""What a browser asks for besides pages: static files, and callbacks with options that no control gives."""

import re

import pytest
import requests

from tests.team.client import Client, RefusedError


def test_static_files_are_compressed_and_cached(address):
    linked = re.findall(r'(?:src|href)="(/[^"]+\.(?:js|css)[^"]*)"', requests.get(address).text)
    assert {path.split("/")[1] for path in linked} == {"assets", "_dash-component-suites"}
    for path in linked:
        headers = requests.get(address + path).headers
        assert (headers["Content-Encoding"], "immutable" in headers["Cache-Control"]) == ("gzip", True), path

    plotly = f"{address}/_dash-component-suites/plotly/package_data/plotly.min.js"
    packed, plain = (requests.get(plotly, headers={"Accept-Encoding": each}) for each in ("gzip", "identity"))
    assert packed.content == plain.content
    assert int(packed.headers["Content-Length"]) < int(plain.headers["Content-Length"]) / 3
    assert packed.headers["Cache-Control"] == "no-cache"
    assert requests.get(plotly, headers={"If-None-Match": packed.headers["ETag"]}).status_code == 304


def test_an_option_out_of_bounds_gets_a_sentence(address, applications):
    client = Client(address)
    table = client.done(client.upload(applications.read_bytes()))
    run = client.done(client.train(table))
    place = {"place.data": {"ids": {"run": run}}}

    def map_request(**options):
        return {"map-request.data": {"run": run, **options}}

    edit = {'{"as-categories":["ALL"]}.n_clicks': [], "table-id.data": table}
    for values, sentence in [
        (map_request(view="names", viewport={"width": 10_001}), "viewport cannot be 10001"),
        (map_request(view="names", viewport={"x": [1], "y": [1, 2]}), "viewport cannot be"),
        (map_request(view="planes", planes="1"), "no such page"),
        (map_request(markers="stars"), "markers cannot be 'stars'"),
        (map_request(row="1500"), "no such row"),
        ({"frame.value": "last", '{"option":"mode"}.value': "replay"} | place, "no such frame"),
        (
            {"compare-selection.data": {"side": "up"}, '{"option":"other"}.value': run} | place,
            "side cannot be",
        ),
        ({"column-edit.data": {"place": "10", "setting": "log", "value": True}} | edit, "no such column"),
        ({"column-edit.data": {"place": "1", "setting": "name", "value": "x"}} | edit, "setting cannot be"),
    ]:
        with pytest.raises(RefusedError, match=sentence):
            client.call(values)
    client.call(map_request(view="names", viewport={"width": 10_000}, row="1499"))
