from playwright.sync_api import expect

from som_core import analyze


def test_a_finding_is_fixed_in_one_click(user, applications):
    user.upload(applications)
    user.go("Train")
    user.press("Credit fraud tutorial")
    expect(user.page.locator("#plan-summary")).to_contain_text("10 × 10 rectangular")
    user.train()
    user.page.locator(".finding", has_text="undertrained").get_by_role("button").first.click()
    expect(user.page.locator("#verdict-line")).to_have_text("This map looks healthy.")
    expect(user.page.locator("#details")).to_contain_text("10 × 10 rectangular")


def test_tuning_offers_each_trial_as_a_run(user):
    page = user.page
    user.sample("Iris flowers")
    user.go("Train")
    user.press("Tune for me")
    page.locator("#trade-off .point").first.wait_for()
    tried = user.plot("plot.data[0]", "trade-off")
    place = tried["x"].index(max(tried["x"]))
    page.mouse.move(*user.pixel(tried["x"][place], tried["y"][place], "trade-off"), steps=2)
    expect(page.locator("#trade-off .hovertext")).to_contain_text(tried["text"][place])
    page.mouse.down()
    page.mouse.up()
    expect(page.locator("#details")).to_contain_text(tried["text"][place].split(",")[0])
    user.go("Train")
    user.press("Open the balanced one")
    expect(page.locator("#whereabouts")).to_contain_text("Run 2 (tuned)")


def test_a_replay_plays_scrubs_and_steps(user):
    page, words = user.page, user.page.locator("#replay-words")
    user.sample("Iris flowers")
    user.train(iterations=5000)
    user.go("Replay")
    user.press("Train from a random start, to watch it unfold")
    expect(page.locator("#whereabouts")).to_contain_text("random start")
    expect(words).to_contain_text("Iteration 0 of 5,000")
    user.press("Play")
    expect(words).not_to_contain_text("Iteration 0 of")
    user.press("Pause")
    page.get_by_role("slider").press("End")
    expect(words).to_contain_text("Iteration 5,000 of 5,000, sigma 0.55")
    expect(page.locator("#schedule")).to_contain_text("learning rate")
    user.switch("One update at a time")
    expect(words).to_contain_text("Update 1,")
    expect(page.locator("#replay-figures tr", has_text="(best)")).to_contain_text("1.00")


def test_a_selection_on_one_map_lights_up_its_rows_on_the_other(user, applications):
    coarse, fine = (analyze(applications, grid=grid).placement.nodes for grid in ((3, 4), (6, 7)))
    user.upload(applications)
    user.train(grid_rows=3, grid_columns=4)
    user.train(grid_rows=6, grid_columns=7)
    user.go("Runs")
    user.page.locator("tr", has_text="6 × 7").get_by_role("link", name="Compare").click()
    user.wait_for_map("right-graph")
    user.click_node(0, 0, graph="right-graph", changes_address=False)
    expect(user.page.locator("#compared-rows")).to_have_text(f"{(coarse == 0).sum()} rows selected")
    expect(user.page.locator("#left-graph")).to_contain_text("that are selected")
    hover = user.plot("plot.data[0].text", "left-graph")
    assert {n for n, text in enumerate(hover) if not text.endswith((": 0%", "no rows"))} == set(
        fine[coarse == 0]
    )
