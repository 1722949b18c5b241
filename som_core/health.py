"""What is wrong with a run, in plain words, each with the recipe that mends it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from som_core.analysis.features import repeated_columns, variance_shares
from som_core.describe import cautions
from som_core.maps.batch import train_batch
from som_core.maps.plan import automatic_nodes
from som_core.maps.quality import quantization_error, topographic_error
from som_core.maps.sampling import sample_of
from som_core.maps.training import train_map
from som_core.pipeline import Result
from som_core.recipe import Recipe
from som_core.tables.encoding import ColumnChoice
from som_core.tables.subset import take_rows
from som_core.wording import count, listing, percent

_SAMPLE_CELLS = 1_000_000
_UNORDERED = 0.15  # topographic error above that of the automatic schedule
_STILL_FALLING = 0.15  # of the quantization error


@dataclass(frozen=True)
class Finding:
    kind: str
    text: str
    fix: str  # what the mended recipe does
    recipe: Recipe


def verdict(findings: list[Finding]) -> str:
    return (
        f"This map has {count(len(findings), 'fault')} worth fixing."
        if findings
        else "This map looks healthy."
    )


def check_health(result: Result) -> list[Finding]:
    model = result.model
    if model.on_new_rows:
        return []
    placed = np.flatnonzero(result.placement.nodes >= 0)
    chosen = placed[sample_of(len(placed), max(_SAMPLE_CELLS // model.weights.shape[1], 500))]
    rows = model.encoder.encode(take_rows(result.table, chosen))
    columns = () if model.roles.matrix else _column_faults(result, rows)
    return [*_training_faults(result, rows), *_grid_faults(result), *columns]


def _training_faults(result: Result, rows: np.ndarray) -> Iterator[Finding]:
    model, options = result.model, result.model.recipe.map
    automatic = options.unscheduled()
    if options == automatic:
        return
    fix: tuple[str, Recipe] = ("Retrain with the automatic schedule", model.recipe.replace(map=automatic))
    for text in cautions(model.plan, int(model.hits.sum())):
        yield Finding("unseen rows", f"It is undertrained. {text}", *fix)
    before, further = quantization_error(rows, model.weights), _after_more_training(result, rows)
    # A few rows on many nodes leave almost no error to compare with, so the rows' own spread counts too.
    spread = quantization_error(rows, model.weights.mean(axis=0, keepdims=True))
    if before - further > _STILL_FALLING * max(before, spread / 3):
        gain = percent(1 - further / before)
        text = f"It is undertrained: it was still improving, and more training lowers its error by {gain}."
        yield Finding("still improving", text, *fix)
    if (error := topographic_error(rows, model.weights, model.grid)) > _UNORDERED:
        quick = automatic.replace(grid=(model.grid.rows, model.grid.cols), algorithm="batch")
        if error > topographic_error(rows, train_map(rows, quick)[1], model.grid) + _UNORDERED:
            text = f"It is not in order: for {percent(error)} of the rows, the two best nodes lie apart."
            yield Finding("unordered", text, *fix)


def _after_more_training(result: Result, rows: np.ndarray) -> float:
    """The quantization error after a few more epochs at the final sigma."""
    plan = replace(result.model.plan, sigma=result.model.plan.sigma_final, decay="linear", epochs=5)
    *_, (_, weights) = train_batch(rows, result.model.weights, plan, np.random.default_rng(0))
    return quantization_error(rows, weights)


def _grid_faults(result: Result) -> Iterator[Finding]:
    model = result.model
    rows, nodes, empty = int(model.hits.sum()), model.grid.size, model.quality.empty_share
    options = model.recipe.map.replace(grid=None, sigma=None, init="pca")
    fix: tuple[str, Recipe] = (
        "Retrain on the automatic grid",
        model.recipe.replace(map=options, segments=None),
    )
    if nodes > 4 * automatic_nodes(rows) and empty > 0.5:
        yield Finding(
            "grid too large", f"The grid is far too large: {percent(empty)} of its nodes hold no row.", *fix
        )
    if nodes < automatic_nodes(rows) / 5 and nodes < 64:
        text = f"The grid is far too small: about {rows / nodes:,.0f} rows share each node."
        yield Finding("grid too small", text, *fix)


def _column_faults(result: Result, rows: np.ndarray) -> Iterator[Finding]:
    model, recipe = result.model, result.model.recipe
    names, choices = model.encoder.names, model.roles.columns
    if (ids := [name for name in names if result.table.column(name).role == "id"]) and ids != names:
        kept = recipe.features and tuple(name for name in names if name not in ids)
        mended = _with_columns(result, {name: {"role": "id"} for name in ids}).replace(features=kept)
        text = (
            f"An ID is among the features: {listing(ids)}. It says nothing about a row, and only adds noise."
        )
        yield Finding("id", text, "Retrain without it", mended)

    shares = variance_shares(rows, model.encoder)
    if (varied := np.count_nonzero(shares)) > 1 and shares.max() > max(0.6, 1 - 0.3 / (varied - 1)):
        mended = _with_columns(result, {name: {"weight": 1} for name in names if choices[name].weight != 1})
        text = f"{names[shares.argmax()]} dominates: it makes up {percent(shares.max())} of all distances."
        yield Finding(
            "dominant column", text, "Retrain with equal weight for all", mended.replace(scaling="standard")
        )

    groups = [
        g for g in repeated_columns(rows, model.encoder) if sum(choices[name].weight ** 2 for name in g) > 1.5
    ]
    if groups:
        weights = {name: {"weight": round(len(group) ** -0.5, 3)} for group in groups for name in group}
        text = f"{listing(groups[0], 7)} say the same thing, at least in part, so it counts {len(groups[0])} times."
        more = f" The same goes for {count(len(groups) - 1, 'other group')} of columns." * (len(groups) > 1)
        yield Finding(
            "repeated columns", text + more, "Retrain counting it once", _with_columns(result, weights)
        )


def _with_columns(result: Result, changes: dict[str, dict[str, Any]]) -> Recipe:
    columns = result.model.recipe.columns
    changed = {name: columns.get(name, ColumnChoice()).replace(**change) for name, change in changes.items()}
    return result.model.recipe.replace(columns=columns | changed)
