"""The recipe: every choice that shapes a run. The page, the command and the API each build one."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Field

from som_core.analysis.segments.segmenter import SegmentMethod
from som_core.choices import Choices
from som_core.errors import SettingError, TableError
from som_core.maps.options import MapOptions
from som_core.tables.encoding import ColumnChoice
from som_core.tables.lookup import find_columns
from som_core.tables.options import ReadOptions
from som_core.tables.scaling import Scaling
from som_core.tables.table import Column, MatrixKind, Role, TableInfo


class Recipe(Choices):
    """None always means: choose for me."""

    reading: ReadOptions = ReadOptions()
    label: str | Literal[False] | None = None  # False: there is none
    ignore: tuple[str, ...] = ()
    features: tuple[str, ...] | None = None  # train on exactly these
    columns: dict[str, ColumnChoice] = Field(default_factory=dict)
    scaling: Scaling | None = None
    matrix: MatrixKind | Literal[False] | None = None  # False: an ordinary table, though it is square
    subset: str | None = None  # only some of the rows; see tables/subset.py
    map: MapOptions = MapOptions()
    segments: Annotated[int, Field(ge=1, le=100)] | None = None
    segment_method: SegmentMethod = "structure"


def recipe_from(source: Recipe | Mapping[str, Any] | str | Path | None) -> Recipe:
    """A recipe from itself, a dict, JSON text or a JSON file."""
    if not isinstance(source, str | Path):
        return Recipe(**dict(source or {}))
    try:
        is_inline = str(source).lstrip().startswith("{")
        return Recipe(**json.loads(str(source) if is_inline else Path(source).read_bytes()))
    except json.JSONDecodeError as error:
        raise SettingError(f"The recipe is not valid JSON: {error}.") from None
    except (OSError, TypeError, UnicodeDecodeError):
        raise SettingError(
            f"{str(source)!r:.80} is not a recipe: it must be one JSON object, or a file that holds one."
        ) from None


PRESETS: dict[str, Recipe] = {
    "Credit fraud tutorial": Recipe(
        scaling="min-max",
        map=MapOptions(
            grid=(10, 10),
            topology="rectangular",
            sigma=1,
            learning_rate=0.5,
            iterations=100,
            decay="asymptotic",
            init="sample",
        ),
    ),
    "Materials study": Recipe(
        scaling="table-max",
        map=MapOptions(
            grid=(10, 10),
            topology="rectangular",
            sigma=5,
            sigma_final=1,
            learning_rate=0.01,
            iterations=10_000,
            neighborhood="cut_gaussian",
            init="random",
        ),
    ),
}


@dataclass(frozen=True)
class Roles:
    """What a recipe makes of a table's columns, with nothing left open."""

    columns: dict[str, ColumnChoice]  # all of them, each with a role and a kind
    scaling: Scaling
    matrix: MatrixKind | None

    def named(self, role: Role) -> list[str]:
        return [name for name, choice in self.columns.items() if choice.role == role]

    @property
    def label(self) -> str | None:
        return next(iter(self.named("label")), None)

    @property
    def id(self) -> str | None:
        """The column that names a row. Words do that better than numbers."""
        return min(self.named("id"), key=lambda name: self.columns[name].kind == "number", default=None)

    def features(self) -> dict[str, ColumnChoice]:
        if not self.named("feature"):
            raise TableError("There is nothing to train on: no column of numbers or categories is a feature.")
        return {name: self.columns[name] for name in self.named("feature")}


def roles_for(recipe: Recipe, info: TableInfo) -> Roles:
    names = [column.name for column in info.columns]
    choices = dict(zip(find_columns(list(recipe.columns), names), recipe.columns.values(), strict=True))
    given = _given_roles(recipe, choices, names)
    label_settled = recipe.label is not None or "label" in given.values()
    columns = {}
    for column in info.columns:
        choice = choices.get(column.name, ColumnChoice())
        role = given.get(column.name) or _suggested(column, choice, label_settled)
        if role == "feature" and recipe.features is not None and column.name not in given:
            role = "ignored"
        columns[column.name] = choice.replace(role=role, kind=choice.kind or column.kind)
    if recipe.matrix and not info.matrix:
        raise SettingError(
            f"The table is no {recipe.matrix} matrix: it does not hold items against themselves."
        )
    matrix = info.matrix if recipe.matrix is None else recipe.matrix or None
    return Roles(columns, recipe.scaling or ("table-max" if matrix else "standard"), matrix)


def _given_roles(recipe: Recipe, choices: dict[str, ColumnChoice], names: list[str]) -> dict[str, Role]:
    wishes: list[tuple[str, Role]] = [(name, choice.role) for name, choice in choices.items() if choice.role]
    wishes += [(name, "label") for name in find_columns([recipe.label] if recipe.label else [], names)]
    wishes += [(name, "ignored") for name in find_columns(recipe.ignore, names)]
    wishes += [(name, "feature") for name in find_columns(recipe.features or (), names)]
    given: dict[str, Role] = {}
    for name, role in wishes:
        if given.setdefault(name, role) != role:
            raise SettingError(f"{name} is given two roles: {given[name]} and {role}.")
        if role == "feature" and name.startswith("som_"):
            raise SettingError(f"{name} is the result of an earlier run, so it cannot be trained on.")
    labels = [name for name, role in given.items() if role == "label"]
    if len(labels) > 1:
        raise SettingError(f"Only one column can be the label, not both {labels[0]} and {labels[1]}.")
    if labels and recipe.label is False:
        raise SettingError(f"{labels[0]} is given as the label, but the recipe also says that there is none.")
    return given


def _suggested(column: Column, choice: ColumnChoice, label_settled: bool) -> Role:
    if column.role == "label" and label_settled:
        return "feature"
    if column.role == "feature" and choice.kind in ("date", "text"):
        return "ignored"
    return column.role
