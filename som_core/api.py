"""The Python interface: `analyze` a table, and `load` a saved model."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, Literal

from som_core.model import Model, Source
from som_core.model_file import read_model
from som_core.notebook import Analysis
from som_core.pipeline import train
from som_core.recipe import Recipe, recipe_from
from som_core.tables.read import read_table
from som_core.tables.scaling import Scaling


def analyze(
    source: Source,
    label: str | Literal[False] | None = None,
    ignore: Iterable[str] | None = (),
    features: Iterable[str] | None = None,
    segments: int | None = None,
    scaling: Scaling | None = None,
    recipe: Recipe | Mapping[str, Any] | str | Path | None = None,
    **som_options: Any,
) -> Analysis:
    """Read a file or frame, train a map on it, and place, segment and score its rows.

    `label` names a column to show and not train on; None suggests one, and False says that there is none.
    `features` trains on exactly those columns. `segments` is how many; None suggests a number. `recipe`, also
    as a dict or a JSON file, gives every choice at once, and the other arguments override it. `som_options`
    are any arguments of `SOM`.
    """
    base = recipe_from(recipe)
    changes = {
        "label": label if label is None or label is False else str(label),
        "ignore": (*base.ignore, *_names(() if ignore is None else ignore)),
        "features": None if features is None else _names(features),
        "segments": segments,
        "scaling": scaling,
        "map": base.map.replace(**som_options),
    }
    full = base.replace(**{name: value for name, value in changes.items() if value is not None})
    result = train(read_table(source, full.reading), full)
    return Analysis(result.table, result.model, result.placement, source=source)


def load(path: str | Path) -> Model:
    """Open a `.som` file."""
    return read_model(Model, Path(path))


def _names(names: Iterable[str]) -> tuple[str, ...]:
    return (names,) if isinstance(names, str) else tuple(str(name) for name in names)
