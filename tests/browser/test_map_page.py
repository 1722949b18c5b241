import itertools
import re

import numpy as np
import pytest
from playwright.sync_api import expect
from scipy.spatial import Delaunay

from som_core import analyze, samples
from tests.servers import until


def names_on(user):
    """Text and box of each label on the map."""
    script = "labels => labels.map(label => [label.textContent, label.getBoundingClientRect().toJSON()])"
    return user.page.locator("#map-graph .textpoint text").evaluate_all(script)


def overlaps(labels):
    return [
        (one, other)
        for (one, a), (other, b) in itertools.combinations(labels, 2)
        if a["left"] < b["right"]
        and b["left"] < a["right"]
        and a["top"] < b["bottom"]
        and b["top"] < a["bottom"]
    ]


@pytest.mark.parametrize("preset", ["Automatic", "Materials study"])
@pytest.mark.parametrize("side", [5, 10])
def test_all_21_materials_are_named_without_overlap(user, side, preset):
    user.sample("Materials")
    user.go("Train")
    if preset != "Automatic":
        user.press(preset)
        expect(user.page.locator("#plan-summary")).to_contain_text("rectangular")
    user.train(grid_rows=side, grid_columns=side)
    expect(user.page.locator("#map-graph .textpoint")).to_have_count(21)
    labels = names_on(user)
    assert sorted(text for text, _ in labels) == samples.materials().Material.tolist()
    assert overlaps(labels) == []
    expect(user.page.locator("#details")).to_contain_text("Classical MDS")


def test_3d_stacks_the_names_that_share_a_node(user):
    user.sample("Materials")
    user.train(grid_rows=2, grid_columns=2)
    user.switch("Names in 3D")
    expect(user.page.locator("#map-graph canvas").first).to_be_attached()
    names = user.plot("plot.data.find(trace => trace.name === 'names')")
    assert sorted(names["text"]) == samples.materials().Material.tolist()
    assert len(set(zip(names["x"], names["y"], names["z"], strict=True))) == 21
    user.faults[:] = [fault for fault in user.faults if not re.search("WebGL|Canvas2D", fault)]  # no GPU here


def test_zooming_in_turns_counts_into_names(user, applications):
    user.upload(applications)
    user.train()
    user.switch("Names")
    expect(user.page.locator("#map-graph .textpoint").first).to_be_attached()
    before = names_on(user)
    for _ in range(2):
        user.page.locator("#map-graph [data-title='Zoom in']").click()
    named = "[...document.querySelectorAll('.textpoint')].filter(label => label.textContent.startsWith('A-')).length"
    user.page.wait_for_function(f"{named} > {sum(text.startswith('A-') for text, _ in before) + 20}")
    assert overlaps(before) == overlaps(names_on(user)) == []


def test_a_lasso_gives_the_count_profile_and_download_of_its_rows(user, applications):
    page, rows = user.page, analyze(applications, grid=(7, 12)).rows
    corners = np.array([(0.2, 0.45), (5.8, 0.4), (4.2, 3.9), (0.75, 4.7)])
    places = np.column_stack([rows.som_col + rows.som_row % 2 / 2, rows.som_row * 0.75**0.5]).astype(float)
    inside = Delaunay(corners).find_simplex(places) >= 0
    user.upload(applications)
    user.train(grid_rows=7, grid_columns=12)
    user.lasso(corners)

    expect(page.locator(".written")).to_contain_text(f"{inside.sum():,} rows, {inside.mean():.0%}.")
    ages = [f"{rows.Age[side].mean():.3g}" for side in (inside, ~inside)]
    expect(page.locator(".ranked tr", has_text="Age").locator("td")).to_contain_text(ages)
    expect(user.column(0).first).to_have_text(rows.Application[inside].iloc[0])
    assert user.download().Application.tolist() == rows.Application[inside].tolist()

    page.locator("#row-table .ag-header-cell-text", has_text="Age").click()
    by_age = rows[inside].sort_values("Age", kind="stable").Application.tolist()
    expect(page.locator("#row-table [row-index='0'] [col-id=c0]")).to_have_text(by_age[0])
    assert user.download().Application.tolist() == by_age

    page.keyboard.down("Shift")
    user.click_node(6, 11)
    page.keyboard.up("Shift")
    total = inside.sum() + ((rows.som_row == 6) & (rows.som_col == 11)).sum()
    user.choose("Colour by", "Income")
    expect(page.locator("#map-graph")).to_contain_text("Mean Income")
    user.go("Outliers")
    user.switch("On selected nodes")
    expect(page.locator("#cases-title")).to_have_text(f"{total:,} rows on the selected nodes")
    page.go_back()
    expect(page.locator("#map-graph")).to_contain_text("Mean Income")
    page.reload()
    expect(page.locator("#map-graph")).to_contain_text("Mean Income")
    expect(page.locator(".written")).to_contain_text(f"{total:,} rows")

    user.press("Train on these")
    expect(page.locator("#details")).to_contain_text(f"{total:,} rows on a")
    assert len(user.download()) == total


def test_the_row_table_filters_and_pages_on_the_server(user, applications):
    page, rows = user.page, samples.credit_applications()
    user.upload(applications)
    user.train()
    expect(user.column(0).first).to_have_text("A-00001")
    page.locator("#row-table").hover()
    page.mouse.wheel(0, 1e6)
    expect(page.locator("#row-table").get_by_text("A-01500")).to_be_visible()
    page.locator("#row-table [col-id=c1] .ag-header-cell-filter-button").click()
    page.locator(".ag-filter input[type=text]").first.fill("FRAUD")
    frauds = rows.Application[rows.Class == "planted fraud"].tolist()
    expect(page.locator("#row-table [row-index='0'] [col-id=c0]")).to_have_text(frauds[0])
    page.keyboard.press("Escape")
    assert user.download().Application.tolist() == frauds


def test_search_planes_and_pictures(user, applications):
    page, row = user.page, analyze(applications).rows.iloc[776]
    user.upload(applications)
    user.train()
    page.get_by_role("group", name="Find a row").locator(".dash-dropdown").click()
    page.locator(".dash-dropdown-search").fill("00777")
    page.get_by_role("option", name="A-00777").click()
    expect(page.locator("#details")).to_contain_text(f"Lies on node {row.som_row}, {row.som_col}")
    expect(page.locator("#map-graph .legend")).to_contain_text("A-00777")

    user.switch("Component planes")
    expect(page.locator("#map-graph").get_by_text("map explains")).to_have_count(8)
    for kind, start in (("PNG", b"\x89PNG"), ("SVG", b"<svg")):
        with page.expect_download() as saved:
            user.press(kind)
        assert saved.value.path().read_bytes().startswith(start)
    title = page.locator("#map-graph .textpoint", has_text="Income").bounding_box()
    page.mouse.move(title["x"] + title["width"] / 2, title["y"] + 70, steps=2)
    expect(page.locator("#map-graph .hovertext")).to_contain_text("Income")
    page.mouse.down()
    page.mouse.up()
    expect(page.locator("#map-graph")).to_contain_text("Mean Income")


def test_a_clicked_node_is_outlined_where_it_lies_also_after_zooming(user, applications):
    user.upload(applications)
    user.train()
    outline = user.page.locator("#map-graph .shapelayer path").last

    def is_around_the_node():
        box = outline.bounding_box()
        middle = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        return middle == pytest.approx(tuple(user.pixel(8, 6 * 0.75**0.5)), abs=2)

    user.click_node(6, 8)
    until(is_around_the_node, 30)
    before = outline.get_attribute("d")
    user.page.locator("#map-graph [data-title='Zoom in']").click()
    expect(outline).not_to_have_attribute("d", before)
    user.page.wait_for_timeout(500)  # for any redraw that Dash makes after the zoom
    assert is_around_the_node()
