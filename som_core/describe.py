"""A run in words."""

import numpy as np

from som_core.maps.plan import Plan
from som_core.model import Model
from som_core.wording import count, listing, number, percent


def describe_grid(plan: Plan) -> str:
    grid = plan.grid
    return f"{grid.rows} × {grid.cols} {grid.topology}" + " torus" * grid.toroidal


def describe_training(plan: Plan) -> str:
    widths = f"sigma {number(plan.sigma, 3)} to {number(plan.sigma_final, 3)}"
    if plan.algorithm == "online":
        return f"online, {count(plan.iterations, 'iteration')}, rate {number(plan.learning_rate)}, {widths}"
    return f"batch, {count(plan.epochs, 'epoch') if plan.epochs else 'automatic schedule'}, {widths}"


def quality_figures(model: Model) -> dict[str, str]:
    quality = model.quality
    return {
        "variance explained": percent(max(quality.explained_variance, 0)),
        "quantization error": number(quality.quantization_error, 3),
        "topographic error": f"{quality.topographic_error:.1%}",
        "empty nodes": percent(quality.empty_share),
    }


def describe_run(model: Model) -> list[str]:
    plan, rows, roles = model.plan, int(model.hits.sum()), model.roles
    lines = [
        f"Trained a {describe_grid(plan).replace('×', 'x')} map on {count(rows, 'row')} and "
        f"{count(len(model.encoder.codings), 'column')}: {describe_training(plan)}.",
        ", ".join(f"{title} {value}" for title, value in quality_figures(model).items()).capitalize() + ".",
    ]
    if roles.label:
        lines.append(f"{roles.label} is the label, and was not trained on.")
    if others := roles.named("id") + roles.named("ignored"):
        lines.append(f"Left out of training: {listing(others, 12)}.")
    return lines + _describe_segments(model)


def _describe_segments(model: Model) -> list[str]:
    names, sizes = model.segments.names, np.bincount(model.segments.of_node, model.hits).astype(int)
    soft = ", with soft borders: the table has no clear groups" * (model.segmenter.soft and len(names) > 1)
    return [
        f"{count(len(names), 'segment')}{soft}.",
        *(f"  {n}: {name} ({count(sizes[n], 'row')})" for n, name in enumerate(names)),
    ]


def cautions(plan: Plan, rows: int) -> list[str]:
    if plan.algorithm == "online" and plan.iterations < rows:
        return [
            f"Training sees only {plan.iterations:,} of the {rows:,} rows, as each iteration presents one."
        ]
    return []
