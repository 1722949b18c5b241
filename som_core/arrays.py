"""`Array`: a NumPy array as a field of a dataclass that is kept in a model file."""

from typing import Annotated, Any

import numpy as np
from pydantic import PlainSerializer, PlainValidator, SerializationInfo, ValidationInfo


def _set_aside(array: np.ndarray, info: SerializationInfo) -> int:
    """The JSON holds the array's number; the context collects the arrays."""
    arrays: Any = info.context
    arrays.append(array)
    return len(arrays) - 1


def _take_back(number: int, info: ValidationInfo) -> np.ndarray:
    arrays: Any = info.context
    return arrays[number]


Array = Annotated[np.ndarray, PlainValidator(_take_back), PlainSerializer(_set_aside)]
