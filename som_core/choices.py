"""The base of every set of user choices: frozen, serialisable, and refusing a bad value in one sentence."""

from typing import Any, Self

from pydantic import BaseModel, ConfigDict, ValidationError

from som_core.errors import SettingError, SomError


class Choices(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    def __init__(self, /, **values: Any) -> None:
        try:
            super().__init__(**values)
        except ValidationError as error:
            raise _first_fault(error) from None

    def replace(self, **changes: Any) -> Self:
        return type(self)(**(dict(self) | changes))


def _first_fault(error: ValidationError) -> SomError:
    fault = error.errors()[0]
    cause = fault.get("ctx", {}).get("error")
    if isinstance(cause, SomError):
        return cause
    name = str(fault["loc"][0])
    if fault["type"] == "extra_forbidden":
        return SettingError(f"There is no setting called {name}.")
    rule = fault["msg"].replace("Input should", "it should", 1)
    return SettingError(f"The {name.replace('_', ' ')} cannot be {fault['input']!r:.60}: {rule}.")
