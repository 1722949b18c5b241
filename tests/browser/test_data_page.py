import numpy as np
import pandas as pd
from playwright.sync_api import expect

from som_core import analyze


def sensors(path):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"a.b": rng.normal(20, 3, 300).round(1), "load": rng.lognormal(3, 1, 300).round(1)})
    frame["region code"] = rng.integers(1, 4, 300)
    frame.loc[::10, "a.b"] = -200
    path.write_text("Sensor export\n\n" + frame.to_csv(index=False, sep=";", decimal=","))
    return path


def test_suggestions_and_column_choices_reach_the_run(user, tmp_path):
    page, path = user.page, sensors(tmp_path / "sensors.csv")
    user.upload(path)
    expect(page.locator("#reading-line")).to_contain_text("Semicolon")
    expect(page.locator("#preview .ag-cell").first).to_have_text("-200")
    page.get_by_label("Role of region code").select_option("feature")
    user.press("Treat as categories")
    expect(page.get_by_label("Kind of region code")).to_have_value("category")
    user.press("Treat -200 as missing")
    fill = page.get_by_label("Fill gaps of a.b")
    fill.fill("none")
    fill.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("a.b holds numbers")
    expect(fill).to_have_value("")
    for change in (
        lambda: (fill.fill("19"), fill.press("Enter")),
        lambda: (page.get_by_label("Weight of load").fill("2"), page.keyboard.press("Enter")),
        lambda: page.get_by_label("Log of load").check(),
        lambda: user.choose("Scaling", "Robust"),
    ):
        with page.expect_response("**/_dash-update-component*"):
            change()
    user.train()
    columns = {
        "a.b": {"fill": 19},
        "load": {"weight": 2, "log": True},
        "region code": {"kind": "category", "role": "feature"},
    }
    expected = analyze(
        path, scaling="robust", recipe={"reading": {"missing": ["-200"]}, "columns": columns}
    ).rows
    rows = user.download()
    np.testing.assert_allclose(rows.som_outlier_score, expected.som_outlier_score)
    assert rows["a.b"].isna().sum() == 30


def test_the_reading_can_be_overridden(user, tmp_path):
    (tmp_path / "czech.csv").write_bytes("město,řada\nBrno,1\nPlzeň,5\nZlín,7\n".encode("cp1250"))
    user.upload(tmp_path / "czech.csv")
    user.page.get_by_text("Change how the file is read").click()
    user.page.get_by_label("Encoding").fill("no such")
    user.press("Read again")
    expect(user.page.locator(".note.error")).to_contain_text("no such")
    user.page.get_by_label("Encoding").fill("cp1250")
    user.press("Read again")
    expect(user.page.get_by_label("Role of řada")).to_be_visible()


def test_a_sheet_can_be_chosen(user, tmp_path):
    with pd.ExcelWriter(tmp_path / "book.xlsx") as book:
        for name in ("first", "second"):
            pd.DataFrame({f"{name} a": [1, 5, 2], "b": [2, 1, 8]}).to_excel(
                book, sheet_name=name, index=False
            )
    user.upload(tmp_path / "book.xlsx")
    user.page.get_by_text("Change how the file is read").click()
    user.choose("Sheet", "second")
    user.press("Read again")
    expect(user.page.get_by_label("Role of second a")).to_be_visible()
