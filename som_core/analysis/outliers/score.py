"""How unusual each row is, and why. docs/outlier-score.md gives the formulas."""

from dataclasses import dataclass

import numpy as np

from som_core.analysis.outliers.ordinary import OrdinaryMap, fit_ordinary, retrain, shrink_map
from som_core.analysis.outliers.pairs import Pairs, fit_pairs
from som_core.analysis.outliers.ruler import Ruler, fit_ruler
from som_core.analysis.trained import TrainedMap
from som_core.arrays import Array
from som_core.maps.sampling import sample_of
from som_core.tables.encoding import Encoder
from som_core.threads import in_parts, single_blas_thread

_SAMPLE_ROWS = 8_000
_SAMPLE_CELLS = 4_000_000
_BLOCK_CELLS = 1 << 17
_ORDINARY = 0.95  # the share of the rows that the small map is retrained on
_BLEND = np.array([0.2, 0.8])  # of the nearest node and the neighbourhood, each in units of its spread
_CLASH = 4.0  # the weight of a surprise, in the same units
_LEAST_PRESENT = 0.1  # a row of gaps still lies some way from its neighbours
_NAMED = 2  # leading columns, whose expected value is worked out without their own


@dataclass(frozen=True)
class Explanation:
    shares: np.ndarray  # (rows, columns): each column's part of the score; a row's shares sum to 1
    expected: np.ndarray  # (rows, features): what similar, ordinary rows hold


@dataclass(frozen=True)
class OutlierModel:
    """Holds none of the table's rows, since it is kept in the model file."""

    ruler: Ruler
    ordinary: OrdinaryMap
    pairs: Pairs | None  # None without categories
    blend: Array  # the weights of the two reaches, which make a typical row's sum 1
    clash_weight: float
    importance: Array  # each feature's usual share of the reaches

    def fits(self, features: int) -> bool:
        """Whether its arrays have the shapes that its kernels rely on."""
        ordinary = self.ordinary
        return (
            ordinary.nodes.shape == (len(ordinary.mass), features)
            and ordinary.axes.shape == (len(ordinary.gains), features)
            and len(ordinary.mass) > 0
            and (self.pairs is None or self.pairs.fits(features))
        )

    def score(self, rows: np.ndarray, best: np.ndarray, encoder: Encoder) -> np.ndarray:
        """Higher is more unusual, and a typical row has about 1; NaN where `best` is -1."""
        scores = np.empty(len(rows))

        def work(start: int, stop: int) -> None:
            for block in _blocks(start, stop, rows.shape[1]):
                values = self.ruler.measure(rows[block])
                judged, codes = _judged(values, self.pairs, encoder)
                clash = self.pairs.clashes(codes)[0] if self.pairs else 0.0
                scores[block] = self._combine(values, self.ordinary.reaches(judged), clash)

        in_parts(work, len(rows), self.ordinary.nodes.size)
        scores[best < 0] = np.nan
        return scores

    def explain(self, rows: np.ndarray, encoder: Encoder) -> Explanation:
        shares, expected = np.empty((len(rows), len(encoder.codings))), np.empty(rows.shape)
        for block in _blocks(0, len(rows), rows.shape[1]):
            shares[block], expected[block] = self._explain(self.ruler.measure(rows[block]), encoder)
        return Explanation(shares, self.ruler.restore(expected))

    def _combine(self, values: np.ndarray, reaches: np.ndarray, clash: np.ndarray | float) -> np.ndarray:
        distance = np.sqrt(self.blend[0] * reaches[:, 0] + self.blend[1] * reaches[:, 1])
        # Gaps lower a distance but hardly narrow its spread, so it is shifted back and not rescaled.
        distance += 1 - np.sqrt(_present(values, self.importance))
        return np.sqrt(distance**2 + self.clash_weight * clash)

    def _explain(self, values: np.ndarray, encoder: Encoder) -> tuple[np.ndarray, np.ndarray]:
        starts = [span.start for span in encoder.spans]
        judged, codes = _judged(values, self.pairs, encoder)
        apart = np.add.reduceat(self.ordinary.parts(judged, self.blend), starts, axis=1)
        clash = np.zeros_like(apart)
        if self.pairs:
            worst, blame = self.pairs.clashes(codes)
            clash = self.clash_weight * worst[:, None] * _shares(blame) * (blame > 0)
        shares = _shares(apart + clash + 1e-12 * ~np.isnan(values[:, starts]))

        expected = self.ordinary.centres(values)
        for columns in np.argsort(-shares, axis=1, kind="stable").T[:_NAMED]:
            named = _features_of(columns, encoder)
            expected = np.where(named, self.ordinary.guesses(np.where(named, np.nan, values)), expected)
        if self.pairs:
            for column in np.flatnonzero((clash > apart).any(axis=0)):
                rows, width = clash[:, column] > apart[:, column], encoder.codings[column].width
                expected[rows, encoder.spans[column]] = self.pairs.guesses(codes[rows], int(column), width)
        return shares, expected


def _judged(values: np.ndarray, pairs: Pairs | None, encoder: Encoder) -> tuple[np.ndarray, np.ndarray]:
    """The values that distances use, and the rows' codes.

    Each row's rarest level becomes a gap, so that no one minority can put a row far from the rest.
    """
    if pairs is None:
        return values, np.empty((len(values), 0), np.int32)
    codes = pairs.levels.codes(values)
    return np.where(_features_of(pairs.rarest(codes), encoder), np.nan, values), codes


def _features_of(columns: np.ndarray, encoder: Encoder) -> np.ndarray:
    """A mask (rows, features) of one column for each row."""
    owners = np.repeat(np.arange(len(encoder.codings)), [coding.width for coding in encoder.codings])
    return owners == columns[:, None]


def _present(values: np.ndarray, importance: np.ndarray) -> np.ndarray:
    """The share of the importance that each row's gaps leave."""
    gaps = np.isnan(values)
    if not gaps.any():
        return np.ones(len(values))
    return np.maximum(1 - (gaps * importance).sum(axis=1), _LEAST_PRESENT)


def _shares(parts: np.ndarray) -> np.ndarray:
    """Each row scaled to sum to 1; equal shares where it is all 0."""
    parts = parts + 1e-100
    return parts / parts.sum(axis=-1, keepdims=True)


def _blocks(start: int, stop: int, features: int) -> list[slice]:
    step = max(_BLOCK_CELLS // features, 256)
    return [slice(first, min(first + step, stop)) for first in range(start, stop, step)]


def fit_outliers(trained: TrainedMap) -> OutlierModel:
    placed, encoder = np.flatnonzero(trained.best >= 0), trained.encoder
    most = min(_SAMPLE_ROWS, max(_SAMPLE_CELLS // trained.rows.shape[1], 500))
    sample = trained.rows[placed[sample_of(len(placed), most)]]
    ruler = fit_ruler(sample, trained.rows, encoder)
    values = ruler.measure(sample)
    grid, weights = shrink_map(trained.grid, trained.weights)
    weights, kept = ruler.measure(weights), np.ones(len(values), bool)
    with single_blas_thread():
        pairs = fit_pairs(values, ruler.is_level, encoder) if ruler.is_level.any() else None
        judged = _judged(values, pairs, encoder)[0]
        for _ in range(2):  # on all rows, and then on those that the first round found ordinary
            weights = retrain(grid, weights, values[kept])
            ordinary = fit_ordinary(weights, values[kept], ruler.is_level)
            reaches = ordinary.reaches(judged).astype(np.float64)
            blend = _BLEND / _spread(reaches)
            seen = np.maximum(np.count_nonzero(~np.isnan(values[kept]), axis=0), 1)
            importance = _shares(ordinary.parts(judged[kept], blend).sum(axis=0) / seen)
            typical = max(float(np.median(reaches @ blend / _present(values, importance))), 0.25)
            model = OutlierModel(ruler, ordinary, pairs, blend / typical, _CLASH / typical, importance)
            distances = model._combine(values, reaches, 0.0)
            kept = distances <= np.quantile(distances, _ORDINARY)
    return model


def _spread(reaches: np.ndarray) -> np.ndarray:
    """From the median to the 80th percentile, with a floor for tables that are mostly duplicates."""
    middle, upper = np.quantile(reaches, [0.5, 0.8], axis=0)
    return np.maximum(upper - middle, 0.1)
