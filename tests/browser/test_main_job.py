import re
import sys

import pandas as pd
import pytest
from playwright.sync_api import expect

from som_core import analyze
from som_core.recipe import PRESETS
from tests.browser.driver import User
from tests.servers import serving


def same_rows(downloaded, expected):
    expected = expected.reset_index(drop=True)
    pd.testing.assert_frame_equal(
        downloaded[list(expected)], expected, check_dtype=False, check_categorical=False
    )


@pytest.fixture(params=["generated", "public"])
def credit(request, applications):
    if request.param == "generated":
        return applications, "Application"
    return request.getfixturevalue("shared_data") / "credit" / "Credit_Card_Applications.csv", "CustomerID"


def test_from_a_file_to_the_list_of_unusual_rows(user, credit):
    (path, id_column), page = credit, user.page
    result = analyze(path)
    rows, plan = result.rows, result.model.plan

    user.upload(path)
    expect(page.locator("#preview .ag-cell").first).to_have_text(str(rows[id_column][0]))
    expect(page.get_by_label(f"Role of {id_column}")).to_have_value("id")
    expect(page.get_by_label("Role of Class")).to_have_value("label")

    user.go("Train")
    shown = {
        "Grid rows": plan.grid.rows,
        "Sigma": plan.sigma,
        "Learning rate": plan.learning_rate,
        "Iterations": plan.iterations,
    }
    for label, value in shown.items():
        expect(page.get_by_label(label, exact=True)).to_have_attribute("placeholder", f"{value:,g} (auto)")
    user.train()

    expect(page.locator("#map-graph")).to_contain_text("unlike its neighbours")
    expect(page.locator("#map-graph .legendtext")).to_have_text(sorted(map(str, rows.Class.unique())))
    box = page.locator("#map-graph").bounding_box()
    assert box["y"] + box["height"] <= 768
    same_rows(user.download(), rows)

    row, col = rows.groupby(["som_row", "som_col"]).size().idxmax()
    on_node = rows[(rows.som_row == row) & (rows.som_col == col)]
    user.click_node(row, col)
    expect(page.locator("#details")).to_contain_text(f"{len(on_node)} rows")
    expect(user.column(0).first).to_have_text(str(on_node[id_column].iloc[0]))
    expect(user.column(2).first).to_have_text(str(on_node.iloc[0, 1]))
    user.switch("Names")
    expect(page.locator("#map-graph .textpoint").first).to_be_visible()

    user.go("Outliers")
    ranked = rows.sort_values("som_outlier_score", ascending=False, kind="stable")
    top = ranked[ranked.som_outlier_reason.notna()]
    expect(user.column(1).first).to_have_text(str(top[id_column].iloc[0]))
    same_rows(user.download(), top)
    user.wait_for_map("outlier-graph")
    assert user.plot("plot.layout.shapes.at(-3).path.length", "outlier-graph") > 50

    picked = top.iloc[0]
    user.click_node(picked.som_row, picked.som_col, graph="outlier-graph")
    there = ranked[(ranked.som_row == picked.som_row) & (ranked.som_col == picked.som_col)]
    expect(page.locator("#cases-title")).to_contain_text("on the selected nodes")
    assert user.download()[id_column].tolist() == there[id_column].tolist()


def test_roles_and_settings_survive_a_reload_and_shape_the_run(user, applications):
    page = user.page
    user.upload(applications)
    page.get_by_label("Role of Age").select_option("ignored")
    expect(page.locator("#role-line")).to_contain_text("7 features")
    user.go("Train")
    for label, value in {
        "Grid rows": "4",
        "Grid columns": "7",
        "Sigma": "1,5",
        "Iterations": "2,000",
    }.items():
        page.get_by_label(label, exact=True).fill(value)
    user.choose("Node shape", "Rectangular")
    expect(page.locator("#plan-summary")).to_contain_text("4 × 7 rectangular")
    page.reload()
    user.train(learning_rate=0.4)
    options = {
        "grid": (4, 7),
        "sigma": 1.5,
        "iterations": 2000,
        "learning_rate": 0.4,
        "topology": "rectangular",
    }
    same_rows(user.download(), analyze(applications, ignore=["Age"], **options).rows)
    user.click_node(3, 5, hexagonal=False)
    assert "nodes=26" in page.url


@pytest.mark.parametrize("preset", PRESETS)
def test_a_preset_trains_with_its_exact_settings(user, applications, preset):
    user.upload(applications)
    user.go("Train")
    user.press(preset)
    expect(user.page.locator("#plan-summary")).to_contain_text("10 × 10 rectangular")
    user.train()
    same_rows(user.download(), analyze(applications, recipe=PRESETS[preset]).rows)


def test_a_long_run_shows_progress_across_pages_and_can_be_cancelled(user):
    page = user.page
    user.sample("Handwritten digits")
    user.go("Train")
    page.get_by_label("Iterations").fill("100000000")
    user.press("Train")
    expect(page.locator("#error-curve .js-line")).to_be_visible()
    user.go("Data")
    expect(page.locator("#job-text")).to_contain_text("Training")
    user.go("Train")
    page.reload()
    expect(page.get_by_role("button", name="Train", exact=True)).to_be_disabled()
    expect(page.locator("#error-curve .js-line")).to_be_visible()
    user.press("Cancel")
    expect(page.get_by_role("alert")).to_have_text("Cancelled.")
    user.train(iterations=1000)
    expect(page.locator("#whereabouts")).to_contain_text("Run 1")
    expect(page.get_by_text("only 1,000 of the 1,797 rows")).to_be_visible()


def test_a_bad_file_or_setting_gets_a_sentence_and_earlier_work_stays(user, tmp_path):
    page = user.page
    user.sample("Iris flowers")
    (tmp_path / "empty.csv").write_text("")
    page.locator("input[type=file]").set_input_files(tmp_path / "empty.csv")
    expect(page.get_by_text("The file is empty.")).to_be_visible()
    expect(page.get_by_role("heading", name="Iris flowers")).to_be_visible()
    user.go("Train")
    page.get_by_label("Sigma", exact=True).fill("wide")
    user.press("Train")
    expect(page.get_by_role("alert")).to_have_text("The sigma must be a number, not 'wide'.")
    user.train(sigma=2)


def test_a_dropped_file_is_uploaded(user):
    drop = """zone => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File(["a,b\\n1,2\\n3,5\\n"], "dropped.csv"));
        zone.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true, cancelable: true}));
    }"""
    user.page.locator("#drop-zone").evaluate(drop)
    expect(user.page.get_by_role("heading", name="dropped.csv")).to_be_visible()


def test_another_browser_sees_nothing(new_user):
    owner, visitor = new_user(), new_user()
    owner.sample("Iris flowers")
    owner.train()
    query = owner.page.url.split("?")[1]
    for path in (
        "/train",
        "/map",
        "/segments",
        "/outliers",
        "/replay",
        "/score",
        "/export",
        "/runs",
        "/compare",
    ):
        visitor.open(path)
        expect(visitor.page.get_by_role("link", name="Choose a table")).to_be_visible()
    visitor.open(f"/map?{query}")
    expect(visitor.page.get_by_text("That run is not in your workspace.")).to_be_visible()
    for route in ("rows", "rows.csv", "rows.parquet", "model.som", "weights.csv", "report.html"):
        url = f"{owner.address}/api/{route}?{query}"
        assert (owner.page.request.get(url).status, visitor.page.request.get(url).status) == (200, 404)


def test_serve_prints_the_same_private_link_with_the_file_loaded(browser, applications, tmp_path):
    command, links = (
        [sys.executable, "-c", "from som_core.cli import main; main()", "serve", applications],
        [],
    )
    for _ in range(2):
        with serving(command, tmp_path, cwd=tmp_path) as address:
            links.append(re.search(r"http://127\.0\.0\.1:\d+(/\S+)", (tmp_path / "log").read_text())[1])
            user = User(browser, address)
            user.open()
            expect(user.page.get_by_role("heading", name="Turn a table into a map")).to_be_visible()
            user.open(links[-1])
            expect(user.page.get_by_role("heading", name=applications.name)).to_be_visible()
            user.train()
            expect(user.page.locator("#whereabouts")).to_contain_text(f"Run {len(links)}")
            user.context.close()
    assert links[0] == links[1]
