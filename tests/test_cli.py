import json
import os
import subprocess
import sys

import pandas as pd
import pytest

from som_core import analyze, cli


@pytest.fixture
def command(monkeypatch, capsys):
    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["som-explorer", *map(str, arguments)])
        try:
            cli.main()
        except SystemExit as end:
            return end.code, *capsys.readouterr()
        return 0, *capsys.readouterr()

    return run


def test_inspect_prints_the_public_json(command, applications):
    status, out, _ = command("inspect", applications, "--json")
    report = json.loads(out)
    assert (status, set(report), report["rows"], report["matrix"]) == (
        0,
        {"rows", "matrix", "notes", "columns"},
        1500,
        None,
    )
    mean = pytest.approx(pd.read_csv(applications).Age.mean())
    assert report["columns"][1] == {
        "name": "Age",
        "kind": "number",
        "role": "feature",
        "missing": 0,
        "mean": mean,
    }
    assert [report["columns"][n]["role"] for n in (0, -1)] == ["id", "label"]


def test_reading_options_reach_the_reader(command, tmp_path):
    (tmp_path / "t.csv").write_bytes("ž;b\n1,5;-200\n2,5;4\n".encode("cp1250"))
    options = [
        "--separator",
        "semicolon",
        "--decimal",
        ",",
        "--encoding",
        "cp1250",
        "--missing",
        "-200",
        "--header-row",
        1,
    ]
    columns = json.loads(command("inspect", tmp_path / "t.csv", "--json", *options)[1])["columns"]
    assert [(c["name"], c["mean"], c["missing"]) for c in columns] == [("ž", 2, 0), ("b", 4, 1)]


def test_train_and_score_give_the_rows_of_analyze(command, applications, tmp_path):
    options = [
        "--grid",
        "5x7",
        "--sigma",
        2,
        "--learning-rate",
        0.3,
        "--iterations",
        900,
        "--seed",
        4,
        "--segments",
        3,
    ]
    outputs = ["--rows", tmp_path / "a.csv", "--model", tmp_path / "m.som"]
    status, out, _ = command("train", applications, "--ignore", "Age", *options, *outputs)
    assert status == 0
    assert "only 900 of the 1,500 rows" in out
    expected = analyze(
        applications,
        ignore=["Age"],
        grid=(5, 7),
        sigma=2,
        learning_rate=0.3,
        iterations=900,
        random_state=4,
        segments=3,
    ).rows
    pd.testing.assert_frame_equal(
        pd.read_csv(tmp_path / "a.csv"), expected, check_dtype=False, check_categorical=False
    )
    score = ["-c", "from som_core.cli import main; main()", "score", tmp_path / "m.som", applications]
    subprocess.run([sys.executable, *score, "--rows", tmp_path / "b.csv"], check=True)
    assert (tmp_path / "b.csv").read_bytes() == (tmp_path / "a.csv").read_bytes()


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["inspect", "absent.csv"], "does not exist"),
        (["serve", "absent.csv"], "absent.csv"),
        (["train", "FILE", "--grid", "ten"], "10x12"),
        (["train", "FILE", "--sigma", "wide"], "--sigma"),
        (["train", "FILE", "--sigma", "-1"], "sigma cannot be -1"),
        (["train", "FILE", "--rows", "FILE"], "also an input"),
        (["train", "FILE", "--rows", "absent/out.csv"], "folder does not exist"),
        (["train", "FILE", "--rows", "out.xlsx"], "cannot be written as .xlsx"),
        (["train", "FILE", "--no-report-rows"], "needs --report"),
        (["score", "FILE", "FILE", "--rows", "out.csv"], "not a SOM Explorer model"),
    ],
)
def test_bad_input_ends_with_one_sentence(command, applications, arguments, words):
    status, out, err = command(*(applications if each == "FILE" else each for each in arguments))
    assert (status != 0, out, err.count("\n")) == (True, "", 1)
    assert words in err


@pytest.mark.skipif(sys.platform == "win32", reason="needs links and named pipes")
def test_an_output_replaces_neither_a_link_nor_a_pipe(command, applications, tmp_path):
    link, pipe = tmp_path / "latest.csv", tmp_path / "pipe"
    link.symlink_to(tmp_path / "may.csv")
    os.mkfifo(pipe)
    assert command("train", applications, "--rows", link)[0] == 0
    assert "a pipe or a device" in command("train", applications, "--rows", pipe)[2]
    assert (link.is_symlink(), pipe.is_fifo(), len(pd.read_csv(tmp_path / "may.csv"))) == (True, True, 1500)


def test_training_does_without_the_slowest_imports(applications):
    script = "import sys, som_core; som_core.analyze(sys.argv[1]).summary(); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script, applications], text=True).split()
    assert not {"sklearn", "scipy.stats"} & set(loaded)


def test_help_loads_no_heavy_library():
    script = "import sys, som_core.cli; print({'numpy', 'pandas', 'pydantic', 'numba'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"
