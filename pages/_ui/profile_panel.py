"""A written profile, and the columns ranked by how far they set the rows apart."""

import numpy as np
from dash import html

from som_core.analysis.profiles import Difference, Profile
from som_core.figures.distributions import distribution_picture

from .controls import plain_table

_MOST = 10


def written(profile: Profile) -> html.P:
    return html.P([html.Strong(profile.size), " ", profile.description], className="written")


def ranked_columns(profile: Profile) -> html.Table | None:
    if not profile.differences:
        return None
    heads = [
        "Column",
        html.Span("Here", className="key here"),
        html.Span("Rest", className="key rest"),
        "Spread",
        html.Abbr("Effect", title="How far these rows are from the rest, in standard deviations"),
    ]
    return plain_table(heads, [_line(found) for found in profile.differences[:_MOST]], "ranked")


def _line(found: Difference) -> list:
    name = found.name if found.level is None else f"{found.name}: {found.level}"
    counts = np.array([found.inside_counts, found.outside_counts])
    picture = html.Img(
        src=distribution_picture(counts, found.level is not None), alt=f"Distribution of {found.name}"
    )
    return [html.Span(name, title=name), *found.values, picture, f"{found.effect:+.1f}"]
