"""Time every feature of the pages in Chromium, on tables of several kinds: python -m benchmarks.pages"""

import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path

import click
import pandas as pd
import pyarrow as pa
import pyarrow.csv
from playwright.sync_api import sync_playwright

from benchmarks.data import TABLES
from tests.browser.driver import User, launch
from tests.servers import GUNICORN, serving

SMALL, LARGE = 2_000, 100_000

# Times inside the page, from the user's last event to the last answer or change before the page falls quiet.
_STOPWATCH = """{
    let start = 0, last = 0, asking = 0;
    const touch = () => last = performance.now(), plainFetch = fetch;
    for (const name of ["pointerup", "keydown", "change"]) addEventListener(name, () => start = touch(), true);
    window.fetch = (...request) => {
        asking++;
        const answer = plainFetch(...request);
        answer.then(response => response.clone().blob()).finally(() => (asking--, touch()));
        return answer;
    };
    new MutationObserver(touch).observe(document, {childList: true, subtree: true, characterData: true});
    window.secondsTaken = async () => {
        do await new Promise(done => setTimeout(done, 30)); while (asking || performance.now() - last < 150);
        return (last - start) / 1000;
    };
}"""


def _features(user: User, path: Path) -> Iterator[tuple[str, float]]:
    """Each is used for the first time on its run, so the server remembers nothing of it."""
    page = user.page

    def shown(act: Callable[[], object], *signs: str) -> float:
        act()
        for sign in signs:
            page.locator(sign).first.wait_for(state="attached")
        return page.evaluate("secondsTaken()")

    def fetched(link: str) -> float:
        href, start = (
            page.get_by_role("link", name=link, exact=True).get_attribute("href"),
            time.perf_counter(),
        )
        assert page.request.get(f"{user.address}/{href}", timeout=0).ok
        return time.perf_counter() - start

    def upload() -> None:
        page.locator("input[type=file]").set_input_files(path)

    def open_case() -> None:
        page.locator("#row-table [row-index='2'] .ag-cell").first.click()

    rows = "#row-table .ag-cell:not(:empty)"
    yield "Upload", shown(upload, "#column-table select")
    yield "Train page", shown(lambda: user.go("Train"), "#error-curve svg")
    yield (
        "Train, to the drawn map",
        shown(lambda: user.press("Train"), "#map-graph .colorbar", ".figures", rows),
    )
    yield (
        "Layer",
        shown(lambda: user.choose("Colour by", "Distance to the best node"), "text=rows fit the node"),
    )
    yield "Selection", shown(lambda: page.locator("#map-graph-frame").press("Enter"), ".written")
    yield "Names", shown(lambda: user.switch("Names"), "#map-graph .textpoint")
    yield "Component planes", shown(lambda: user.switch("Component planes"), "text=map explains")
    yield "Segments page", shown(lambda: user.go("Segments"), ".segment", "#segment-graph .legend")
    yield "Segment slider", shown(lambda: page.get_by_role("slider").press("ArrowRight"))
    yield "Against k-means", shown(lambda: user.switch("k-means"), "text=k-means on the rows")
    yield "Outliers page", shown(lambda: user.go("Outliers"), "#case table", rows)
    yield "Another case", shown(open_case, "text=rank 3 ·")
    yield "Unusual rows as CSV", fetched("Download CSV")
    yield "Replay page", shown(lambda: user.go("Replay"), "#schedule .legend")
    user.go("Share & export")
    yield "All rows as CSV", fetched("CSV")
    yield "All rows as Parquet", fetched("Parquet")
    yield "Report", fetched("Report with rows")
    user.go("Score")
    yield "Score, to the drawn drift", shown(upload, "#drift-graph .colorbar")


def _seconds(user: User, table: pd.DataFrame, path: Path) -> dict[str, float]:
    pyarrow.csv.write_csv(pa.Table.from_pandas(table, preserve_index=False), path)
    user.context.clear_cookies()  # a new workspace
    user.open()
    return dict(_features(user, path))


def _first_load(user: User) -> str:
    """Of the Map page, which needs the most files."""
    user.page.reload()
    user.wait_for_map()
    seconds, sent = user.page.evaluate(
        "[performance.now() / 1000, performance.getEntries().reduce((sum, each) => sum + (each.transferSize ?? 0), 0)]"
    )
    return f"{sent / 1000:,.0f} kB and {seconds:.2f} s"


@click.command()
@click.argument("kinds", nargs=-1, type=click.Choice(list(TABLES)))
@click.option("--rows", default=LARGE, help="Of the large tables.")
def main(kinds: tuple[str, ...], rows: int) -> None:
    kinds = kinds or tuple(kind for kind in TABLES if kind != "plain")  # benchmarks.browser times that one
    cells = defaultdict(list)
    with (
        tempfile.TemporaryDirectory() as folder,
        serving(GUNICORN, Path(folder)) as address,
        sync_playwright() as playwright,
    ):
        user, path = User(launch(playwright), address), Path(folder, "table.csv")
        user.page.add_init_script(_STOPWATCH)
        user.open()
        user.sample("Iris flowers")
        user.train()
        user.context.new_cdp_session(user.page).send("Network.clearBrowserCache")
        cold, warm = _first_load(user), _first_load(user)
        for kind in kinds:
            small, large = (_seconds(user, TABLES[kind](size), path) for size in (SMALL, rows))
            for feature in small:
                cells[feature].append(f"{small[feature]:.2f} / {large[feature]:.2f}")
    print(f"Loading the Map page takes {cold} with an empty browser cache, and then {warm}.\n")
    print(f"Seconds on {SMALL:,} / {rows:,} rows, in a warm server. The wide table has a tenth as many.\n")
    for first, rest in {"Feature": kinds, "---": ["---:"] * len(kinds), **cells}.items():
        print(f"| {first} | {' | '.join(rest)} |")


if __name__ == "__main__":
    main()
