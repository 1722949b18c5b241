"""The list of unusual rows: how they are ranked, and which of them are to be looked at."""

import math
import re
from typing import Literal

import numpy as np

from som_core.choices import Choices
from som_core.errors import SettingError
from som_core.views.run import RunView

Ranking = Literal["score", "distance", "u-matrix"]
RANKINGS: dict[Ranking, str] = {
    "score": "Outlier score",
    "distance": "Distance to the best node",
    "u-matrix": "U-matrix value of the node",
}


class Triage(Choices):
    ranking: Ranking = "score"
    budget: str = "5%"  # a number of rows, or a share
    only: str | None = None  # a value of the label
    scope: Literal["top", "selected"] = "top"  # list the rows within the budget, or those on selected nodes


def ranking_values(view: RunView, ranking: Ranking) -> np.ndarray:
    """For each row; NaN if it is not on the map."""
    if ranking == "u-matrix":
        return np.append(view.grid.u_matrix(view.model.weights), np.nan)[view.placement.nodes]
    return view.placement.scores if ranking == "score" else view.placement.distances


def having_label(view: RunView, level: str) -> np.ndarray:
    """One boolean for each row."""
    if view.label is None or level not in view.classes(view.label).levels:
        raise SettingError("The label has no such value.")
    return view.remember(
        ("having", level), lambda: np.asarray(view.table.categories(view.label or "") == level)
    )


def ranked_rows(view: RunView, triage: Triage) -> np.ndarray:
    """All rows on the map that pass the label filter, the most unusual first."""

    def rank() -> np.ndarray:
        values = ranking_values(view, triage.ranking)
        return np.argsort(-values, kind="stable")[: view.model.hits.sum()].astype(np.int32)

    order = view.remember(("ranked", triage.ranking), rank)
    return order if triage.only is None else order[having_label(view, triage.only)[order]]


def budget_rows(budget: str, rows: int) -> int:
    share = re.fullmatch(r"\s*([0-9]{1,3}(?:[.,][0-9]+)?)\s*%\s*", budget)
    if share and 0 < (percent := float(share[1].replace(",", "."))) <= 100:
        return math.ceil(round(percent * rows / 100, 6))
    if re.fullmatch(r"\s*[1-9][0-9]{0,11}(,[0-9]{3})*\s*", budget):
        return min(int(budget.replace(",", "")), rows)
    raise SettingError(
        f"The budget must be a number of rows or a share, such as 50 or 5%, not {budget!r:.30}."
    )


def listed_cases(view: RunView, triage: Triage, chosen: np.ndarray) -> np.ndarray:
    """The most unusual first. With no `chosen` nodes, they are always those within the budget."""
    order = ranked_rows(view, triage)
    if triage.scope == "selected" and chosen.any():
        return order[view.rows_on(chosen)[order]]
    return order[: budget_rows(triage.budget, len(order))]
