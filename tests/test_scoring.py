import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from som_core import analyze, load, samples
from som_core.scoring import applied, score_in_pieces
from som_core.tables import pieces
from som_core.tables.export import write_rows
from som_core.tables.options import ReadOptions
from som_core.tables.read import read_table
from som_core.tables.sources import text
from som_core.views.drift import drift_of, gain_layer
from som_core.views.run import RunView

POOL = samples.credit_applications(40_000)


@pytest.fixture(scope="module")
def model():
    return analyze(POOL[:1_500]).model


@pytest.fixture
def small_pieces(monkeypatch):
    monkeypatch.setattr(pieces, "PIECE_BYTES", 20_000)
    monkeypatch.setattr(text, "BLOCK_BYTES", 5_000)
    monkeypatch.setattr(text, "BLOCK_BYTES_PER_COLUMN", 1)


def streamed(model, path):
    shares, notes = [], []
    frames = list(score_in_pieces(model, path, ReadOptions(), shares.append, notes.append))
    assert len(frames) > 3
    assert (shares == sorted(shares), shares[-1]) == (True, pytest.approx(1, abs=0.01))
    return frames, notes


@pytest.mark.usefixtures("small_pieces")
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_file_in_pieces_gives_the_rows_of_the_whole(model, tmp_path, monkeypatch, encoding):
    frame = (
        POOL[:3_000]
        .assign(Income=POOL.Income + 0.5, Late=[None] * 2_500 + ["x;\ny"] * 500)
        .astype({"Age": "Int64"})
    )
    frame.loc[2_000, "Age"], frame.loc[[10, 2_900], "Occupation"] = None, "astronaut"
    body = frame.to_csv(index=False, sep=";", decimal=",", lineterminator=";\r\n")
    (tmp_path / "new.csv").write_text(f"Export\n\n{body}\nSource: our own books\n", encoding, newline="")
    monkeypatch.setenv("SOM_MAX_ROWS", "2000")
    frames, notes = streamed(model, tmp_path / "new.csv")
    monkeypatch.delenv("SOM_MAX_ROWS")
    with pytest.warns(UserWarning, match="astronaut|our own books") as warned:
        whole = model.score(tmp_path / "new.csv")
    assert len(warned) == 2
    for name, rows in {"pieces.csv": frames, "whole.csv": whole, "pieces.parquet": frames}.items():
        write_rows(rows, tmp_path / name)
    assert (tmp_path / "pieces.csv").read_bytes() == (tmp_path / "whole.csv").read_bytes()
    assert_frame_equal(
        pd.read_parquet(tmp_path / "pieces.parquet"),
        pd.read_csv(tmp_path / "whole.csv"),
        check_dtype=False,
        check_categorical=False,
    )
    assert (len(whole), sum("astronaut" in note for note in notes)) == (3_000, 1)


@pytest.mark.usefixtures("small_pieces")
def test_a_note_on_a_late_piece_counts_rows_from_the_top_of_the_file(model, tmp_path):
    frame = POOL[:3_000].astype({"Age": object})
    frame.loc[2_344, "Age"] = "unknown"
    frame.to_csv(tmp_path / "new.csv", index=False)
    (note,) = streamed(model, tmp_path / "new.csv")[1]
    assert note.endswith('"unknown" (first in row 2,345).')


@pytest.mark.usefixtures("small_pieces")
def test_parquet_comes_in_pieces_too(model, tmp_path):
    POOL[:2_000].to_parquet(tmp_path / "new.parquet")
    scores = pd.concat(streamed(model, tmp_path / "new.parquet")[0]).som_outlier_score
    assert scores.tolist() == model.score(POOL[:2_000]).som_outlier_score.tolist()


@pytest.fixture(scope="module")
def doubtful(tmp_path_factory):
    """Cells whose meaning only the whole table shows: its lines, and their run."""
    rng, path = np.random.default_rng(0), tmp_path_factory.mktemp("doubtful") / "all.csv"
    cells = {
        "branch": ["01", "02", "1", "HQ"],
        "dose": ["1,0", "1,50", "low", "high"],
        "weight": ["1,250", "3,125", "2,5", "NA"],
        "cover": ["None", "basic", "NA"],
        "since": ["01/02/2024", "03/11/2024", "12/30/2024"],
    }
    frame = pd.DataFrame({name: rng.choice(values, 200) for name, values in cells.items()})
    frame.assign(age=rng.integers(20, 90, 200)).to_csv(path, sep="\t", index=False)
    run = analyze(path, features=[*cells, "age"])
    run.model.save(path.with_suffix(".som"))
    return path.read_text().splitlines(keepends=True), run.rows, load(path.with_suffix(".som"))


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_a_row_scores_alone_as_it_does_among_the_others(doubtful, tmp_path):
    (header, *lines), rows, model = doubtful
    shown = ["branch", "dose", "som_row", "som_col", "som_outlier_score"]
    for row in range(20):
        (tmp_path / "one.csv").write_text(header + lines[row])
        assert model.score(tmp_path / "one.csv").loc[0, shown].tolist() == rows.loc[row, shown].tolist()


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_a_level_stays_one_where_new_numbers_use_the_word_for_gaps(doubtful, tmp_path):
    (header, *_), _, model = doubtful
    lines = [f"HQ\tlow\t2,5\tNone\t12/30/2024\t{age}\n" for age in (30, "None", 40)]
    (tmp_path / "new.csv").write_text("".join([header, *lines]))
    scored = model.score(tmp_path / "new.csv")
    assert (scored.cover.tolist(), scored.age.isna().tolist()) == (["None"] * 3, [False, True, False])


@pytest.mark.parametrize(
    ("cells", "words"),
    [
        ("withheld", "Income has values that are no numbers.*'withheld'"),
        (None, "Income is empty"),
        ([*range(19), "12..4"], 'Income.*no number.*"12..4"'),
    ],
)
def test_values_that_cannot_be_used_raise_one_warning(model, cells, words):
    with pytest.warns(UserWarning, match=words) as warned:
        model.score(POOL[:20].assign(Income=cells, Age=30, spare=None))
    assert len(warned) == 1


def drift(model, frame):
    return drift_of(RunView(applied(model, read_table(frame))))


@pytest.mark.parametrize("rows", [1, 20, 200, 1_500, 20_000])
@pytest.mark.parametrize("seed", range(4))
def test_a_fresh_sample_raises_no_alarm(model, rows, seed):
    assert drift(model, POOL[1_500:].sample(rows, random_state=seed)).verdict.startswith("No drift")


@pytest.mark.parametrize(
    ("column", "change", "words"),
    [
        ("Income", lambda cells: cells * 1.3, "mean 5"),
        ("Age", lambda cells: (cells - 42) * 0.5 + 42, "mean 4"),
        ("Recent enquiries", lambda cells: cells.mask(cells.index % 4 == 0), "missing in 25%"),
        ("Home", lambda cells: cells.mask(cells.index % 3 == 0, "rents"), "“rents” in 6"),
    ],
)
def test_a_planted_shift_is_named_first(model, column, change, words):
    new = POOL[2_000:3_000]
    found = drift(model, new.assign(**{column: change(new[column])}))
    assert [shift.name for shift in found.columns if shift.alarming] == [column]
    assert found.columns[0].words.startswith(words)
    assert column in found.verdict


def test_the_map_shows_where_rows_were_gained_and_lost(model):
    new = POOL[2_000:6_000].query("Occupation != 'student'").rename(columns=str.upper)
    view = RunView(applied(model, read_table(new)))
    students = model.weights_table().Occupation == "student"
    gains = gain_layer(view).values
    assert np.median(gains[students]) < -3 < 0 < np.median(gains[~students])
    assert drift_of(view).segments.alarming
    assert (view.label, view.roles.id) == ("CLASS", "APPLICATION")
