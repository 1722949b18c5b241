"""The examples in the README and the docs run, page by page and in order."""

import re
import shlex
from pathlib import Path

import pytest

from som_core import analyze, cli, samples

ROOT = Path(__file__).parents[1]
RUNNABLE = ("inspect", "train", "score")


def examples(page):
    """Each is a language and its text. Of a shell block, only the commands that end by themselves count."""
    for language, text in re.findall(
        r"^```(\w*)\n(.*?)^```", page.read_text("utf-8"), re.MULTILINE | re.DOTALL
    ):
        if language == "sh":
            pattern = rf"^som-explorer ((?:{'|'.join(RUNNABLE)}) .*)"
            yield from (("sh", line) for line in re.findall(pattern, text.replace("\\\n", ""), re.MULTILINE))
        elif language in ("python", "json"):
            yield language, text


PAGES = [page for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))] if any(examples(page))]


@pytest.mark.filterwarnings("error::UserWarning")
@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    applications, names = samples.credit_applications(600), {}
    applications[:400].to_csv("customers.csv", index=False)
    applications[400:].to_csv("next_month.csv", index=False)
    for language, text in examples(page):
        if language == "python":
            exec(compile(text, page.name, "exec"), names)
        elif language == "json":
            analyze("customers.csv", recipe=text)
        else:
            cli.commands(shlex.split(text, comments=True), standalone_mode=False)


def test_the_reference_has_examples_of_each_kind_and_names_every_option():
    page = ROOT / "docs" / "api.md"
    kinds = {text.split()[0] if language == "sh" else language for language, text in examples(page)}
    assert kinds == {"python", "json", *RUNNABLE}
    commands = [cli.commands.commands[name] for name in ("serve", *RUNNABLE)]
    options = {
        name for command in commands for each in command.params for name in each.opts if name[0] == "-"
    }
    assert options == set(re.findall(r"(?<!-)--[a-z][a-z-]*", page.read_text("utf-8")))
