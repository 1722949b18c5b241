"""Generated data for the speed benchmarks."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv


def curved_clusters(rows: int, features: int, seed: int = 0) -> np.ndarray:
    """12 clusters in a curved 6-dimensional space, standardised, as float32."""
    rng = np.random.default_rng(seed)
    centres, bend = 2 * rng.normal(size=(12, 6)), rng.normal(size=(6, features)).astype(np.float32) / 4
    hidden = centres[rng.integers(12, size=rows)] + 0.6 * rng.normal(size=(rows, 6))
    data = np.tanh(hidden.astype(np.float32) @ bend) + 0.03 * rng.standard_normal(
        (rows, features), np.float32
    )
    return (data - data.mean(axis=0)) / data.std(axis=0)


def write_table(path: Path, rows: int, columns: int, seed: int = 0, gaps: float = 0) -> Path:
    """A CSV of numbers with four decimals."""
    data, rng = curved_clusters(rows, columns, seed), np.random.default_rng(seed)
    cells = {
        f"x{n}": pa.array(c.astype(float).round(4), mask=rng.random(rows) < gaps)
        for n, c in enumerate(data.T)
    }
    pyarrow.csv.write_csv(pa.table(cells), path)
    return path


def _numbers(rows: int, columns: int) -> pd.DataFrame:
    return pd.DataFrame(curved_clusters(rows, columns).astype(float).round(3)).add_prefix("x")


def _levels(values: pd.Series, count: int) -> pd.Categorical:
    """Ranges of the values, of unequal sizes, so that categories go together as numbers do."""
    shares = values.rank(pct=True, method="first").to_numpy() ** 2
    codes = np.minimum(shares * count, count - 1).astype(int)
    return pd.Categorical.from_codes(codes, [f"kind {code} of {values.name}" for code in range(count)])


def plain(rows: int) -> pd.DataFrame:
    return _numbers(rows, 20)


def wide(rows: int) -> pd.DataFrame:
    """1,000 columns, and a tenth of the rows."""
    return _numbers(rows // 10, 1_000)


def categorical(rows: int) -> pd.DataFrame:
    """16 categories of 2 to 60 levels, and 4 numbers."""
    table = _numbers(rows, 20)
    counts = [2, 2, 2, 3, 3, 4, 4, 5, 6, 7, 8, 12, 16, 24, 40, 60]
    return table.assign(**{name: _levels(table[name], n) for name, n in zip(table, counts, strict=False)})


def gappy(rows: int) -> pd.DataFrame:
    """16 numbers and 4 categories, each missing in 5% to 70% of the rows."""
    table = _numbers(rows, 20)
    table = table.assign(**{name: _levels(table[name], 5) for name in table.columns[2::5]})
    return table.mask(np.random.default_rng(0).random(table.shape) < np.linspace(0.05, 0.7, 20))


def long_text(rows: int) -> pd.DataFrame:
    """10 numbers, an ID, a time, and a comment of about 400 characters with quotes and line breaks."""
    rng = np.random.default_rng(0)
    words = ["the", "parcel", "came", "late,", "café", '"broken"', "refund", "was", "never", "paid", "again."]
    phrases = pd.Series([" ".join(rng.choice(words, 32)) for _ in range(5_000)])
    first, second = (phrases.take(rng.integers(5_000, size=rows)).reset_index(drop=True) for _ in range(2))
    return _numbers(rows, 10).assign(
        ticket=[f"T-{number:08}" for number in rng.permutation(rows)],
        opened=pd.Timestamp("2024-01-01") + pd.to_timedelta(rng.integers(30_000_000, size=rows), "s"),
        comment=first + np.where(rng.random(rows) < 0.1, "\n", " ") + second,
    )


def duplicates(rows: int) -> pd.DataFrame:
    """300 distinct rows, of which the commonest is over a third of the table."""
    return _numbers(300, 20).iloc[(np.random.default_rng(0).zipf(1.5, rows) - 1) % 300]


# Tables of several kinds, for timing features on what they were not tuned to. Each takes a number of rows.
TABLES: dict[str, Callable[[int], pd.DataFrame]] = {
    "plain": plain,
    "wide": wide,
    "categorical": categorical,
    "gappy": gappy,
    "long text": long_text,
    "duplicates": duplicates,
}
