"""The map's settings as the user gives them, checked. None means automatic."""

from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import BeforeValidator, Field, FiniteFloat, NonNegativeInt, PositiveInt, model_validator

from som_core.choices import Choices
from som_core.errors import LimitError, SettingError
from som_core.maps.grid import Topology
from som_core.maps.neighborhood import Neighborhood
from som_core.maps.starts import Start
from som_core.settings import settings

Algorithm = Literal["auto", "online", "batch"]
Decay = Literal["exponential", "linear", "asymptotic"]
Width = Annotated[float, Field(ge=0.001, le=100_000)]


def _plain(value: Any) -> Any:
    return value.tolist() if isinstance(value, np.ndarray) else value


class MapOptions(Choices):
    """The arguments of `SOM`, which explains them."""

    grid: tuple[PositiveInt, PositiveInt] | None = None
    topology: Topology = "hexagonal"
    toroidal: bool = False
    algorithm: Algorithm = "auto"
    sigma: Width | None = None
    sigma_final: Width | None = None
    learning_rate: Annotated[float, Field(gt=0, le=1)] | None = None
    iterations: PositiveInt | None = None
    epochs: PositiveInt | None = None
    neighborhood: Neighborhood = "gaussian"
    decay: Decay = "exponential"
    init: Annotated[Start | list[list[list[FiniteFloat]]], BeforeValidator(_plain)] = "pca"
    random_state: NonNegativeInt | None = 0

    @property
    def shape(self) -> tuple[int, int] | None:
        """The grid, if it is given or follows from given weights."""
        if self.grid is None and isinstance(self.init, list) and self.init and self.init[0]:
            return len(self.init), len(self.init[0])
        return self.grid

    @property
    def wants_online(self) -> bool:
        return self.algorithm == "online" or self.learning_rate is not None or self.iterations is not None

    @property
    def wants_batch(self) -> bool:
        return self.algorithm == "batch" or self.epochs is not None

    @model_validator(mode="after")
    def _refuse_contradictions(self) -> Self:
        if self.wants_online and self.wants_batch:
            raise SettingError(
                "Online and batch settings are mixed: learning rate and iterations are for online training, "
                "and epochs for batch."
            )
        if self.sigma_final and self.decay == "asymptotic":
            raise SettingError("Asymptotic decay ends at a third of sigma, so it takes no final sigma.")
        if self.sigma_final and self.sigma and self.sigma_final > self.sigma:
            raise SettingError(f"The final sigma ({self.sigma_final:g}) is above sigma ({self.sigma:g}).")
        if self.toroidal and self.topology == "hexagonal" and self.shape and self.shape[0] % 2:
            raise SettingError("A toroidal hexagonal grid needs an even number of rows.")
        return self

    def unscheduled(self) -> "MapOptions":
        """The same grid and seed, with all that concerns training automatic."""
        return MapOptions(**self.model_dump(include={"grid", "topology", "toroidal", "random_state"}))

    def check_limits(self) -> None:
        limits = settings()
        for name, value, limit in (
            ("nodes", self.shape[0] * self.shape[1] if self.shape else 0, limits.max_nodes),
            ("iterations", self.iterations or 0, limits.max_iterations),
            ("epochs", self.epochs or 0, limits.max_epochs),
        ):
            if value > limit:
                raise LimitError(f"{value:,} {name} is past the limit of {limit:,} (SOM_MAX_{name.upper()}).")
