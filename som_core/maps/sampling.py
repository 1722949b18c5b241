"""A fixed random sample, for figures that do not need every row."""

import numpy as np


def sample_of(count: int, most: int) -> np.ndarray:
    """At most `most` numbers from range(count), in order, and the same each time."""
    if count <= most:
        return np.arange(count)
    return np.sort(np.random.default_rng(0).choice(count, most, replace=False))
