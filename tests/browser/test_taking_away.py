import pandas as pd
from playwright.sync_api import expect

from som_core import analyze, samples

MARKUP = "</script><img src=x onerror=console.error(1)><b>"


def test_a_model_file_scores_new_rows_in_another_workspace(new_user, applications, tmp_path):
    maker, colleague = new_user(), new_user()
    maker.upload(applications)
    maker.train()
    result = analyze(applications)
    assert maker.plot("plot.layout.shapes.map(shape => shape.path)") == [
        s.path for s in result.figures.map().layout.shapes
    ]
    maker.go("Share & export")
    assert pd.read_parquet(maker.saved("Parquet")).som_outlier_score.equals(result.rows.som_outlier_score)
    assert len(maker.download("Weights as CSV")) == result.model.grid.size
    model = maker.saved("Model file").read_bytes()

    page, new = colleague.page, samples.credit_applications(4_000)[:1_000]
    new = new.assign(Income=new.Income * 1.4).iloc[:, ::-1]
    new.to_csv(tmp_path / "march.csv", index=False)
    new.drop(columns="Age").to_csv(tmp_path / "short.csv", index=False)
    colleague.go("Runs")
    for content in (model[:-100], model):
        page.locator("input[type=file]").set_input_files({"name": "m.som", "mimeType": "", "buffer": content})
        if content != model:
            expect(page.get_by_role("alert")).to_contain_text("damaged or cut short")
            colleague.faults[:] = [fault for fault in colleague.faults if "status of 400" not in fault]
    expect(page.get_by_role("heading", name="Score new rows")).to_be_visible()
    page.locator("input[type=file]").set_input_files(tmp_path / "short.csv")
    expect(page.get_by_role("alert")).to_contain_text("no column 'Age'")
    page.locator("input[type=file]").set_input_files(tmp_path / "march.csv")
    expect(page.locator("#drift-verdict")).to_contain_text("drifted, most of all in Income")
    expect(page.locator("#drift-graph")).to_contain_text("gained rows")
    expected = result.model.score(tmp_path / "march.csv")
    pd.testing.assert_frame_equal(
        colleague.download("Download scored rows"), expected, check_dtype=False, check_categorical=False
    )
    page.get_by_role("link", name="Review them").click()
    expect(page.locator("#case h2")).to_have_text(expected.Application[expected.som_outlier_score.idxmax()])
    for name, sign in (("Map", ".figures"), ("Segments", ".segment"), ("Replay", ".empty")):
        colleague.go(name)
        expect(page.locator(sign).first).to_be_visible()


def test_the_report_opens_offline_and_keeps_text_as_text(user, tmp_path):
    frame = samples.credit_applications(300).rename(columns={"Income": f"{MARKUP}Income"})
    frame.assign(Application=MARKUP + frame.Application).replace("genuine", MARKUP).to_csv(
        tmp_path / "t.csv", index=False
    )
    user.upload(tmp_path / "t.csv")
    user.train()
    user.go("Share & export")
    (tmp_path / "report.html").write_bytes(user.saved("Report with rows").read_bytes())
    user.address = tmp_path.as_uri()
    user.open("/report.html")
    expect(user.page.locator(".js-plotly-plot")).to_have_count(6)
    expect(user.page.locator("#map .legend")).to_contain_text("</script><img")
    expect(user.page.locator("td").get_by_text(f"{MARKUP}A-0")).to_have_count(25)
    assert user.page.locator("img, b").count() == 0
