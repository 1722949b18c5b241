"""The pages, in Chromium against gunicorn with 2 workers: python -m benchmarks.browser"""

import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median

from playwright.sync_api import sync_playwright

from benchmarks.data import write_table
from tests.browser.driver import User, launch
from tests.servers import serving

CREDIT = Path(__file__).parents[2] / "shared" / "data" / "credit" / "Credit_Card_Applications.csv"

# Timed inside the page: from the gesture's last event to the frame after the wanted text has changed.
_WATCH = """selectors => {
    const read = () => selectors.map(selector => document.querySelector(selector)?.textContent);
    const before = read();
    let start;
    for (const name of ["pointerup", "wheel"]) addEventListener(name, () => start = performance.now(), true);
    performance.clearResourceTimings();
    window.measured = new Promise(resolve => {
        const look = () => read().every((now, n) => now && now !== before[n])
            ? setTimeout(() => resolve([performance.now() - start,
                performance.getEntriesByType("resource").reduce((sum, entry) => sum + entry.decodedBodySize, 0)]))
            : requestAnimationFrame(look);
        look();
    });
}"""


def gesture(user: User, act: Callable[[], object], *selectors: str) -> list[float]:
    user.page.wait_for_timeout(300)
    user.page.evaluate(_WATCH, selectors)
    act()
    return user.page.evaluate("window.measured")


def gestures(user: User) -> None:
    page = user.page
    top_cell = "#row-table [row-index='0'] [col-id=c0]"

    def jump() -> None:
        page.locator("#row-table").hover()
        page.mouse.wheel(0, 28 * 150)

    measured = {
        "layer": [
            gesture(user, partial(user.choose, "Colour by", f"x{n}"), "#map-graph .cbtitle") for n in range(7)
        ],
        "selection": [gesture(user, partial(user.click_node, 3 * n, 4 * n), "#details h2") for n in range(7)],
    }
    user.lasso([(-0.3, -0.3), (20, -0.3), (20, 20), (-0.3, 20)])
    page.locator(top_cell).wait_for()
    measured["table page"] = [gesture(user, jump, "#row-table .ag-row [col-id=c1]") for _ in range(7)]
    for name, found in measured.items():
        milliseconds, size = (median(values) for values in zip(*found, strict=True))
        print(f"  {name:11}{milliseconds:5.0f} ms {size / 1000:6.0f} kB")


def main() -> None:
    command = [sys.executable, "-m", "gunicorn", "app:server", "--workers", "2"]
    with (
        tempfile.TemporaryDirectory() as name,
        serving(command, Path(name)) as address,
        sync_playwright() as playwright,
    ):
        user = User(launch(playwright), address)
        user.open()
        user.upload(CREDIT if CREDIT.exists() else write_table(Path(name, "small.csv"), 690, 15))
        times = []
        for _ in range(5):
            user.go("Train")
            user.page.locator("#error-curve svg").first.wait_for()
            start = time.perf_counter()
            user.train()
            times.append(time.perf_counter() - start)
        print(
            f"690 rows, from pressing Train to a drawn map: median {median(times):.2f} s, first {times[0]:.2f} s"
        )
        for rows in (100_000, 1_000_000):
            path = write_table(Path(name, f"{rows}.csv"), rows, 20)
            user.go("Data")
            start = time.perf_counter()
            user.upload(path)
            user.train(grid_rows=30, grid_columns=30)
            print(
                f"{rows:,} x 20 on 30x30, from choosing the file to a drawn map: {time.perf_counter() - start:.1f} s"
            )
            gestures(user)


if __name__ == "__main__":
    main()
