"""The ways to bring number columns to a common size: (value - offset) / scale."""

from typing import Literal

import numpy as np

Scaling = Literal["standard", "robust", "min-max", "column-max", "table-max", "none"]
_HUGE = 1e150  # squares must not overflow
_FAR = 1_000  # from 0, in ranges of the values


def offset_and_scale(values: np.ndarray, scaling: Scaling) -> tuple[float, float]:
    """`values` has no NaN. For "table-max", the caller takes the largest scale of all columns."""
    if not len(values):
        return 0.0, 1.0
    low, high = values.min(), values.max()
    if max(-low, high) > _HUGE:
        return offset_and_scale(values.clip(-_HUGE, _HUGE), scaling)
    if scaling in ("none", "column-max", "table-max"):
        # A shift changes no distance, and keeps values such as timestamps apart in float32.
        size = float(max(-low, high))
        return float(low) if size > _FAR * (high - low) > 0 else 0.0, 1.0 if scaling == "none" else size
    if scaling == "min-max" or low == high:
        return float(low), float(high - low)
    if scaling == "standard":
        return float(values.mean()), float(values.std() or high - low)  # the squares of tiny values vanish
    # The mean deviation stays above 0 when most values are equal, which the interquartile range does not.
    # The factor makes it the standard deviation of normal data.
    median = np.median(values)
    return float(median), float(np.abs(values - median).mean() * np.sqrt(np.pi / 2))
