from playwright.sync_api import expect


def test_runs_can_be_renamed_reused_opened_and_deleted(user):
    page = user.page
    user.sample("Iris flowers")
    user.train(grid_rows=3, grid_columns=5)
    user.train(grid_rows=4)
    user.go("Runs")
    first = page.locator("tr", has_text="3 × 5")
    first.get_by_label("Name").fill("Coarse")
    with page.expect_response("**/_dash-update-component*"):
        page.keyboard.press("Enter")
    first.get_by_role("button", name="Reuse settings").click()
    expect(page.get_by_label("Grid rows")).to_have_value("3")
    user.go("Runs")
    first.get_by_role("link", name="Open").click()
    expect(page.locator("#whereabouts")).to_contain_text("Coarse")
    user.go("Runs")
    page.on("dialog", lambda dialog: dialog.accept())
    first.get_by_role("button", name="Delete").click()
    expect(page.locator("tbody tr")).to_have_count(1)
    user.press("Delete table")
    expect(page.get_by_text("No table yet")).to_be_visible()
