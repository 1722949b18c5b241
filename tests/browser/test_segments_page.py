import pandas as pd
from playwright.sync_api import expect

from som_core import analyze, load


def test_telco_goes_from_upload_to_named_segments_and_an_export(user, shared_data):
    user.upload(shared_data / "wild" / "Telco-Customer-Churn.csv")
    user.train()
    user.go("Segments")
    rows = user.download("Export all rows")
    assert (len(rows), rows.som_segment.notna().all()) == (7043, True)
    assert rows.som_segment.nunique() > 1
    for (segment, name), members in rows.groupby(["som_segment", "som_segment_name"]):
        expect(user.page.get_by_label(f"Segment {segment}")).to_have_value(name)
        churn = (members.Churn == "Yes").mean()
        expect(user.page.locator(".segment").nth(segment)).to_contain_text(f"{churn:.0%} “Yes”")


def test_changes_are_stored_exported_and_used_for_new_rows(user, applications, tmp_path):
    page = user.page
    suggested = len(analyze(applications).model.segments.names)
    user.upload(applications)
    user.train()
    user.go("Segments")
    cards, slider = page.locator(".segment"), page.get_by_role("slider")
    expect(cards).to_have_count(suggested)
    page.get_by_label("Segment 1").fill("Our regulars")
    page.keyboard.press("Enter")
    expect(page.locator("#segment-graph .legend")).to_contain_text("Our regulars")

    slider.press("ArrowRight")
    expect(cards).to_have_count(suggested + 1)
    expected = analyze(applications, segments=suggested + 1).rows
    assert user.download("Export all rows").som_segment_name.tolist() == expected.som_segment_name.tolist()
    slider.press("ArrowLeft")
    expect(page.get_by_label("Segment 1")).to_have_value("Our regulars")

    user.click_node(expected.som_row[0], expected.som_col[0], graph="segment-graph")
    user.press("Make a segment")
    expect(cards).to_have_count(suggested + 1)
    user.press("Check stability")
    expect(cards.first).to_contain_text("overlap")
    page.reload()
    expect(cards).to_have_count(suggested + 1)
    rows = user.download("Export all rows")
    assert rows.som_segment[0] == suggested
    assert rows.som_segment_stability.between(0, 1).all()

    for tab, words in (("Compare", "Income"), ("Label", "best single column"), ("k-means", "Silhouette")):
        user.switch(tab)
        expect(page.locator("#segment-tab")).to_contain_text(words)
    user.press("Show its clusters and centroids on the map")
    expect(page.locator("#segment-graph .legend")).to_contain_text("centroid")
    user.choose("Colour by", "Stability of rows")
    expect(page.locator("#segment-graph")).to_contain_text("keep a row in its segment")

    user.go("Runs")
    scored = load(user.saved("Model file")).score(pd.read_csv(applications))
    assert scored.som_segment_name.tolist() == rows.som_segment_name.tolist()
    assert "Our regulars" in set(rows.som_segment_name)
