"""`SOM`, a scikit-learn estimator on numeric arrays."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

from som_core.maps.grid import Grid, Topology
from som_core.maps.neighborhood import Neighborhood
from som_core.maps.options import Algorithm, Decay, MapOptions
from som_core.maps.quality import quantization_error, topographic_error
from som_core.maps.search import distances, nearest_nodes
from som_core.maps.starts import Start
from som_core.maps.training import Watcher, train_map


class SOM(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):
    """A self-organizing map. It does no scaling, and NaN means missing.

    Parameters
    ----------
    grid : (rows, cols); None: from the data.
    topology : "hexagonal" or "rectangular".
    toroidal : whether opposite edges meet.
    algorithm : "online", "batch", or "auto", which follows the other settings and then the size of the data.
    sigma, sigma_final : the neighbourhood's first and last width, in node spacings; None: from the grid.
    learning_rate, iterations : for online training, where one iteration presents one row.
    epochs : for batch training, that many full passes; None: a faster, sampled schedule.
    neighborhood : "gaussian", "cut_gaussian" or "bubble".
    decay : "exponential", "linear" or "asymptotic".
    init : "pca", "sample", "random", or weights of shape (rows, cols, features).
    random_state : an integer seed; None: a new one each time.

    Attributes
    ----------
    weights_ : shape (rows, cols, features).
    labels_ : each training row's best node, as `predict` gives it.
    plan_ : the settings that were used, automatic ones filled in.
    """

    def __init__(
        self,
        grid: tuple[int, int] | None = None,
        topology: Topology = "hexagonal",
        toroidal: bool = False,
        algorithm: Algorithm = "auto",
        sigma: float | None = None,
        sigma_final: float | None = None,
        learning_rate: float | None = None,
        iterations: int | None = None,
        epochs: int | None = None,
        neighborhood: Neighborhood = "gaussian",
        decay: Decay = "exponential",
        init: Start | ArrayLike = "pca",
        random_state: int | None = 0,
    ) -> None:
        self.grid = grid
        self.topology = topology
        self.toroidal = toroidal
        self.algorithm = algorithm
        self.sigma = sigma
        self.sigma_final = sigma_final
        self.learning_rate = learning_rate
        self.iterations = iterations
        self.epochs = epochs
        self.neighborhood = neighborhood
        self.decay = decay
        self.init = init
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: object = None, *, progress: Watcher | None = None) -> Self:
        """`progress` gets the share done and the weights so far (nodes, features). It may raise to stop."""
        options = MapOptions(**{name: getattr(self, name) for name in MapOptions.model_fields})
        rows = self._rows(X, fitting=True)
        self.plan_, weights = train_map(rows, options, watch=progress)
        self.weights_ = weights.reshape(self.plan_.grid.rows, self.plan_.grid.cols, -1)
        self.labels_ = self._best(rows)
        return self

    def predict(self, X: ArrayLike) -> np.ndarray:
        """Each row's best node, as row * cols + col; -1 for a row that is all NaN."""
        return self._best(self._rows(X))

    def fit_predict(self, X: ArrayLike, y: object = None) -> np.ndarray:
        return self.fit(X).labels_

    def transform(self, X: ArrayLike) -> np.ndarray:
        """Distance to every node, shape (rows, nodes)."""
        rows, weights = self._rows(X), self._weights
        every = np.broadcast_to(np.arange(len(weights), dtype=np.int32), (len(rows), len(weights)))
        return distances(rows, weights, every)

    def u_matrix(self) -> np.ndarray:
        """Mean distance from each node's weights to its neighbours', shape (rows, cols)."""
        check_is_fitted(self)
        return self._grid.u_matrix(self._weights).reshape(self.weights_.shape[:2])

    def quantization_error(self, X: ArrayLike) -> float:
        """Mean distance from a row to its best node."""
        return quantization_error(self._rows(X), self._weights)

    def topographic_error(self, X: ArrayLike) -> float:
        """Share of the rows whose two best nodes are not adjacent."""
        return topographic_error(self._rows(X), self._weights, self._grid)

    @property
    def _weights(self) -> np.ndarray:
        return np.ascontiguousarray(self.weights_, np.float64).reshape(self._grid.size, -1)

    @property
    def _grid(self) -> Grid:
        return Grid(self.weights_.shape[0], self.weights_.shape[1], self.topology, self.toroidal)

    @property
    def _n_features_out(self) -> int:
        return self._grid.size

    def _best(self, rows: np.ndarray) -> np.ndarray:
        return nearest_nodes(rows, self._weights)[:, 0].astype(np.int64)

    def _rows(self, X: Any, fitting: bool = False) -> np.ndarray:
        if not fitting:
            check_is_fitted(self)
        finite = False if fitting else "allow-nan"  # the survey finds infinity without another pass
        return validate_data(
            self, X, reset=fitting, dtype=[np.float64, np.float32], order="C", ensure_all_finite=finite
        )

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags
