from importlib.resources import files

import pandas as pd
from playwright.sync_api import expect

from som_core import analyze, samples

RUN_AXE = "async options => (await axe.run(options)).violations"
# Each page, and what shows that it is complete.
PAGES = {
    "Data": "#column-table select",
    "Train": "#error-curve .js-line",
    "Map": "#map-graph .legend, .figures, #row-table .ag-cell",
    "Segments": "#segment-graph .legend, .segment",
    "Outliers": "#outlier-graph .legend, #case table, #row-table .ag-cell",
    "Replay": "#schedule .legend",
    "Share & export": ".offer",
    "Score": "#drop-zone input",
    "Runs": "table.runs",
}


def violations(page, signs):
    if not page.evaluate("'axe' in window"):
        page.evaluate(files("axe_playwright_python").joinpath("axe.min.js").read_text("utf-8"))
    for sign in signs.split(", "):
        page.locator(sign).first.wait_for(state="attached")
    found = []
    for scheme, rules in (("light", {}), ("dark", {"runOnly": ["color-contrast"]})):
        page.emulate_media(color_scheme=scheme)
        result = page.evaluate(RUN_AXE, {"resultTypes": ["violations"], **rules})
        found += [
            (page.url, scheme, rule["id"], node["html"][:200]) for rule in result for node in rule["nodes"]
        ]
    return found


def test_axe_finds_nothing_on_any_page(user, tmp_path):
    page, path = user.page, tmp_path / "t.csv"
    samples.credit_applications(200).to_csv(path, index=False)
    found = violations(page, ".steps")
    user.upload(path)
    user.train(iterations=100)
    for name, signs in PAGES.items():
        user.go(name)
        found += violations(page, signs)
    user.train()
    page.goto(page.url.replace("/map?", "/compare?"))
    found += violations(page, "#right-graph .legend")
    user.go("Score")
    page.locator("input[type=file]").set_input_files(path)
    found += violations(page, "#drift-graph .colorbar")
    assert user.faults == []
    user.open("/no-such-page")
    found += violations(page, ".plain-page")
    user.faults.clear()  # the 404
    assert found == []


def tab_to(target):
    """Press Tab until it has the focus."""
    expect(target).to_be_visible()
    handle = target.element_handle()
    for _ in range(150):
        if handle.evaluate("element => element === document.activeElement"):
            return
        target.page.keyboard.press("Tab")
    raise AssertionError(f"Tab does not reach {target}")


def test_a_sample_is_mapped_in_two_steps_and_reviewed_by_keyboard_alone(user, applications):
    page, keys, rows = user.page, user.page.keyboard, analyze(applications).rows

    def use(role, name, *presses):
        tab_to(page.get_by_role(role, name=name).first)
        for key in presses or ["Enter"]:
            keys.press(key)

    use("button", "Credit applications")
    use("button", "Make a map")
    user.wait_for_map()
    on_node = rows.groupby(["som_row", "som_col"]).size()
    first, second = on_node.get((1, 1), 0), on_node.get((1, 2), 0)
    use("application", "Map", "ArrowDown", "ArrowRight", "Enter")
    expect(page.locator("#details h2")).to_have_text("Node 1, 1")
    keys.press("ArrowRight")
    expect(page.locator("#spoken")).to_contain_text("on node 1, 2")
    keys.press("Shift+Enter")
    expect(page.locator(".written")).to_contain_text(f"{first + second} rows")
    keys.press("Escape")
    expect(page.locator("#rows-title")).to_have_text("All rows")

    use("link", "Outliers")
    tab_to(page.get_by_role("group", name="Only rows with Class").locator(".dash-dropdown"))
    keys.press("Enter")
    expect(page.get_by_role("option", name="genuine").locator("input")).to_be_focused()
    keys.press("Enter")
    genuine = rows[rows.Class == "genuine"].sort_values("som_outlier_score", ascending=False, kind="stable")
    expect(user.column(1).first).to_have_text(genuine.Application.iloc[0])
    use("columnheader", "Rank", "ArrowDown", "ArrowDown")
    expect(page.locator("#case h2")).to_have_text(genuine.Application.iloc[1])
    use("radio", "To review", "ArrowRight")
    expect(page.locator("#row-table [row-index='1']")).to_contain_text("confirmed")
    with page.expect_download() as saved:
        use("link", "Download CSV")
    listed = pd.read_csv(saved.value.path())
    assert listed.Application[listed.som_review == "confirmed"].tolist() == [genuine.Application.iloc[1]]
