"""Generated customers of mixed column types, with anomalies planted among them."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from som_core.pipeline import Result
from som_core.tables.subset import take_rows

JOBS = np.array(["student", "employed", "self-employed", "retired"])
KINDS = ("lone", "ring", "two numbers", "number and category", "two categories")
_PUSHED = ("age", "income", "spend", "visits", "tenure", "balance")


@dataclass(frozen=True)
class Planted:
    table: pd.DataFrame
    rows: np.ndarray  # the positions of the anomalies
    causes: list[set[str]]  # for each, the columns that make it odd


def customers(seed: int, count: int = 2_000) -> pd.DataFrame:
    """Spend follows income, and the card follows the plan. Region, language and `staff` follow nothing."""
    rng = np.random.default_rng(seed)
    job = rng.choice(4, count, p=[0.2, 0.4, 0.25, 0.15])
    income = np.array([14_000, 45_000, 75_000, 28_000])[job] * rng.lognormal(0, 0.2, count)
    premium = rng.random(count) < 0.4
    return pd.DataFrame(
        {
            "age": np.array([23, 38, 48, 70])[job] * rng.lognormal(0, 0.1, count),
            "income": income,
            "spend": 0.3 * income + rng.normal(0, 900, count),
            "visits": rng.poisson(6, count).astype(float),
            "tenure": rng.uniform(0, 10, count),
            "balance": rng.normal(2_000, 500, count),
            "job": JOBS[job],
            "plan": np.where(premium, "premium", "basic"),
            "card": np.where(premium, rng.choice(["gold", "black"], count), "plain"),
            "region": rng.choice(["north", "south", "east", "west"], count),
            "language": rng.choice(["English", "Spanish", "Welsh"], count, p=[0.85, 0.12, 0.03]),
            "staff": (rng.random(count) < 0.02).astype(int),
        }
    )


def plant(kind: str, seed: int, count: int = 2_000) -> Planted:
    """Make 1% of the customers odd in one of the `KINDS` of way."""
    table, rng = customers(seed, count), np.random.default_rng([seed, 1])

    def some(among: pd.Series) -> np.ndarray:
        return rng.choice(np.flatnonzero(among), count // 100, replace=False)

    if kind == "lone":
        rows = some(table.age > 0)
        columns, step = rng.choice(_PUSHED, len(rows)), 6 * table.std(numeric_only=True)
        for row, column in zip(rows, columns, strict=True):
            table.loc[row, column] += step[column]
        return Planted(table, rows, [{column} for column in columns])
    if kind == "ring":
        rows, cause = some(table.age > 0), {"visits", "balance"}
        table.loc[rows] = table[table.job == "employed"].iloc[[0] * len(rows)].to_numpy()
        table.loc[rows, "visits"] = 15
        table.loc[rows, "balance"] = rng.normal(3_700, 20, len(rows))
    elif kind == "two numbers":
        rows, cause = some(table.income > table.income.quantile(0.7)), {"income", "spend"}
        table.loc[rows, "spend"] = table.spend.quantile(rng.uniform(0.2, 0.4, len(rows))).to_numpy()
    elif kind == "number and category":
        rows, cause = some(table.job == "self-employed"), {"job"}
        table.loc[rows, "job"] = "student"
    else:
        rows, cause = some(table.plan == "basic"), {"plan", "card"}
        table.loc[rows, "card"] = "gold"
    return Planted(table, rows, [cause] * len(rows))


def with_gaps(table: pd.DataFrame, rows: np.ndarray, share: float, seed: int) -> pd.DataFrame:
    """Empty about `share` of the cells of `rows`."""
    gaps = np.zeros(table.shape, bool)
    gaps[rows] = np.random.default_rng(seed).random((len(rows), table.shape[1])) < share
    return table.mask(gaps)


def flagged(result: Result) -> np.ndarray:
    """Which rows are in the top 5%."""
    return result.placement.scores >= result.model.unusual_from


def first_reasons(result: Result, rows: np.ndarray) -> list[str]:
    shares = result.model.explain(take_rows(result.table, rows)).shares
    return [result.model.encoder.names[column] for column in shares.argmax(axis=1)]
