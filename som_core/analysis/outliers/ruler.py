"""The outlier score's own units, which do not depend on the scaling that the map was trained with."""

from dataclasses import dataclass

import numpy as np

from som_core.arrays import Array
from som_core.tables.encoding import Encoder

_FARTHEST = 1e12  # squares must fit in float32, also once they are stretched and summed
_LONGEST_STEP = 1_000  # in the table's units; values farther apart are amounts, not codes


@dataclass(frozen=True)
class Ruler:
    """Each field has one value for each feature."""

    middle: Array
    unit: Array
    is_level: Array  # one-hot, or a number with just two values; such a feature's unit is its step

    def measure(self, rows: np.ndarray) -> np.ndarray:
        values = ((rows - self.middle) / self.unit).clip(-_FARTHEST, _FARTHEST)
        return values.astype(np.float32, copy=False)

    def restore(self, values: np.ndarray) -> np.ndarray:
        return values.astype(np.float64) * self.unit + self.middle


def fit_ruler(sample: np.ndarray, rows: np.ndarray, encoder: Encoder) -> Ruler:
    fields = []
    for coding, span in zip(encoder.codings, encoder.spans, strict=True):
        if coding.kind == "category":
            fields += [(0.0, coding.height, True)] * coding.width
        else:
            fields.append(_fit_number(sample[:, span.start], rows[:, span.start], coding.scale))
    middle, unit, is_level = np.array(fields, np.float32).T
    return Ruler(middle.copy(), np.where(unit > 1e-20, unit, 1), is_level > 0)


def _fit_number(sample: np.ndarray, column: np.ndarray, scale: float) -> tuple[float, float, bool]:
    values = np.sort(sample[~np.isnan(sample)])
    if not len(values) or values[0] == values[-1]:  # the sample may have missed a rare value
        values = np.sort(column[~np.isnan(column)])
    if not len(values):
        return 0.0, 1.0, False
    steps = np.diff(values)
    steps = steps[steps > 0]
    step = float(steps.min()) if len(steps) else np.inf
    coded = step * scale < _LONGEST_STEP
    if coded and len(steps) == 1:
        return values[0], step, True
    middle = values[len(values) // 2]
    apart = np.abs(values - middle).astype(np.float64)
    # One wild value must not shrink all the others. And a code that is nearly always the same has a tiny
    # deviation, which must not make its one step extreme.
    deviation = np.minimum(apart, 10 * np.quantile(apart, 0.99, method="lower")).mean()
    return middle, max(deviation, step if coded else 0.0), False
