import re
from pathlib import Path

from som_core.settings import Settings


def test_the_docs_give_each_setting_and_its_default():
    text = (Path(__file__).parents[1] / "docs" / "deployment.md").read_text()
    documented = dict(re.findall(r"^\| `([A-Z_]+)` \| ([^|]*) \|", text, re.MULTILINE))
    fields = {
        field.validation_alias or f"SOM_{name.upper()}": field
        for name, field in Settings.model_fields.items()
    }
    assert set(documented) == set(fields)
    for name, field in fields.items():
        if isinstance(field.default, int):
            assert documented[name].replace(",", "") == str(field.default)
