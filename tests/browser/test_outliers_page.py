from playwright.sync_api import expect

from som_core import analyze


def test_triage_reviews_evidence_and_stability(user, applications):
    page = user.page
    ranked = analyze(applications).rows.sort_values("som_outlier_score", ascending=False, kind="stable")
    user.upload(applications)
    user.train()
    user.go("Outliers")
    expect(page.locator("#case h2")).to_have_text(ranked.Application.iloc[0])
    expect(page.locator("#case-notes")).to_contain_text("(15 rows)")

    second = ranked.Application.iloc[1]
    page.locator("#row-table").get_by_text(second).click()
    expect(page.locator("#case h2")).to_have_text(second)
    user.switch("Confirmed")
    expect(page.locator("#row-table [row-index='1']")).to_contain_text("confirmed")
    page.get_by_label("Note").fill("=called twice")
    with page.expect_response("**/api/rows?*"):
        page.keyboard.press("Enter")

    user.choose("Known fraud", "planted fraud")
    recall = (ranked.Class[:75] == "planted fraud").sum() / 30
    expect(page.locator("#evidence tr", has_text="This ranking")).to_contain_text(f"{recall:.0%}")
    expect(page.locator("#evidence")).to_contain_text("Isolation Forest")
    user.choose("Known fraud", "genuine")
    expect(page.locator("#evidence")).to_contain_text("no better than chance")

    user.press("Check stability")
    expect(page.locator("#case")).to_contain_text("of 9 refits")

    page.get_by_label("Budget").fill("10")
    user.choose("Only rows with Class", "genuine")
    genuine = ranked.Application[ranked.Class == "genuine"][:10].tolist()
    expect(page.locator("#cases-title")).to_have_text("The 10 most unusual rows with Class = genuine")
    expect(user.column(1)).to_have_text(genuine)
    assert user.download().Application.tolist() == genuine

    bars = page.locator("#score-histogram").bounding_box()
    page.mouse.move(bars["x"] + 3, bars["y"] + 40, steps=2)
    expect(page.locator("#score-histogram .hovertext")).to_be_visible()
    page.mouse.down()
    page.mouse.up()
    expect(page.locator("#cases-title")).to_have_text("The 1,470 most unusual rows with Class = genuine")

    user.train(grid_rows=6)
    reviewed = user.download().dropna(subset="som_review")
    assert reviewed[["Application", "som_review", "som_review_note"]].values.tolist() == [
        [second, "confirmed", "'=called twice"]
    ]
