"""One user in a real browser."""

import re
import shutil

import pandas as pd
from playwright.sync_api import expect

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
PATIENCE = 60_000
expect.set_options(timeout=PATIENCE)


def launch(playwright):
    quiet = [
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
        "--disable-quic",
    ]
    return playwright.chromium.launch(executable_path=CHROMIUM, args=quiet)


class User:
    def __init__(self, browser, address, width=1366, height=768, **options):
        self.address = address
        self.context = browser.new_context(viewport={"width": width, "height": height}, **options)
        self.page = self.context.new_page()
        self.page.set_default_timeout(PATIENCE)
        self.faults = []
        self.page.on("console", lambda m: m.type in ("error", "warning") and self.faults.append(m.text))
        self.page.on("pageerror", lambda error: self.faults.append(str(error)))
        self.page.on("request", self._note_other_host)

    def _note_other_host(self, request):
        if not request.url.startswith((self.address, "data:", "blob:")):
            self.faults.append(f"request to {request.url}")

    def open(self, path="/"):
        self.page.goto(self.address + path)

    def go(self, name):
        link = self.page.get_by_role("navigation").get_by_role("link", name=name)
        link.click()
        expect(link).to_have_class("current")

    def press(self, name):
        self.page.get_by_role("button", name=name, exact=True).click()

    def choose(self, label, title):
        self.page.get_by_role("group", name=label, exact=True).locator(".dash-dropdown").click()
        self.page.get_by_role("option", name=title, exact=True).click()

    def switch(self, title):
        self.page.locator(".switch label").filter(has_text=re.compile(f"^{re.escape(title)}$")).click()

    def upload(self, path):
        before = self.page.url
        self.page.locator("input[type=file]").set_input_files(path)
        self.page.wait_for_url(lambda url: url != before and "table=" in url)
        expect(self.page.get_by_role("heading", name=path.name)).to_be_visible()

    def sample(self, title):
        self.page.get_by_role("button", name=title).click()
        expect(self.page.get_by_role("heading", name=title)).to_be_visible()

    def train(self, **boxes):
        if "/train" not in self.page.url:
            self.go("Train")
        for label, value in boxes.items():
            self.page.get_by_label(label.replace("_", " ").capitalize(), exact=True).fill(str(value))
        self.press("Train")
        self.page.wait_for_url("**/map?*")
        self.wait_for_map()

    def wait_for_map(self, graph="map-graph"):
        self.page.locator(f"#{graph} .shapelayer path").first.wait_for(state="attached")

    def plot(self, expression, graph="map-graph"):
        return self.page.locator(f"#{graph} .js-plotly-plot").evaluate(f"plot => {expression}")

    def pixel(self, x, y, graph="map-graph"):
        """Where a point in grid coordinates is on the screen."""
        return self.plot(
            f"""{{ const {{xaxis, yaxis}} = plot._fullLayout, box = plot.getBoundingClientRect();
            return [box.x + xaxis._offset + xaxis.l2p({x}), box.y + yaxis._offset + yaxis.l2p({y})]; }}""",
            graph,
        )

    def click_node(self, row, col, hexagonal=True, graph="map-graph", changes_address=True):
        x, y = (col + row % 2 / 2, row * 0.75**0.5) if hexagonal else (col, row)
        before = self.page.url
        self.page.mouse.move(*self.pixel(x, y, graph), steps=2)
        expect(self.page.locator(f"#{graph} .hovertext")).to_contain_text(f"node {row}, {col}")
        self.page.mouse.down()
        self.page.mouse.up()
        if changes_address:
            self.page.wait_for_url(lambda url: url != before)

    def lasso(self, corners, graph="map-graph"):
        pixels = [self.pixel(x, y, graph) for x, y in corners]
        before = self.page.url
        self.page.mouse.move(*pixels[0])
        self.page.mouse.down()
        for pixel in [*pixels[1:], pixels[0]]:
            self.page.mouse.move(*pixel, steps=3)
        self.page.mouse.up()
        self.page.wait_for_url(lambda url: url != before)

    def column(self, place):
        """The cells of one column of the row table."""
        return self.page.locator(f"#row-table .ag-cell[col-id=c{place}]")

    def saved(self, link):
        with self.page.expect_download() as download:
            self.page.get_by_role("link", name=link, exact=True).click()
        return download.value.path()

    def download(self, link="Download CSV"):
        return pd.read_csv(self.saved(link))
