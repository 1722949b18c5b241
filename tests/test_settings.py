import re
from pathlib import Path

from som_core.settings import VARIABLES


def test_the_docs_give_each_setting_and_its_default():
    text = (Path(__file__).parents[1] / "docs" / "deployment.md").read_text()
    documented = dict(re.findall(r"^\| `([A-Z_]+)` \| ([^|]*) \|", text, re.MULTILINE))
    assert set(documented) == set(VARIABLES)
    for name, field in VARIABLES.items():
        if isinstance(field.default, int):
            assert documented[name].replace(",", "") == str(field.default)
