"""Generated data for the speed benchmarks."""

from pathlib import Path

import numpy as np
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
