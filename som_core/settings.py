"""The one table of settings and limits, read from SOM_* environment variables."""

import os
from functools import lru_cache
from pathlib import Path

from platformdirs import user_data_path
from pydantic import Field, PositiveInt, ValidationError, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from som_core.errors import SettingError


class Settings(BaseSettings):
    """Each field is documented in docs/deployment.md."""

    model_config = SettingsConfigDict(env_prefix="SOM_", env_ignore_empty=True, frozen=True)

    data_dir: Path = user_data_path("som-explorer", appauthor=False)
    port: int = Field(default=8050, validation_alias="PORT")
    threads: PositiveInt | None = None
    max_jobs: PositiveInt = 2

    max_file_mb: PositiveInt = 2_000
    max_rows: PositiveInt = 20_000_000
    max_columns: PositiveInt = 5_000
    max_memory_mb: PositiveInt = 8_000
    max_model_mb: PositiveInt = 2_000
    max_nodes: PositiveInt = 40_000
    max_iterations: PositiveInt = 100_000_000
    max_epochs: PositiveInt = 10_000

    @field_validator("data_dir")
    @classmethod
    def _in_full(cls, folder: Path) -> Path:
        return folder.expanduser().absolute()


VARIABLES = {
    str(field.validation_alias or f"SOM_{name.upper()}"): field
    for name, field in Settings.model_fields.items()
}


def settings() -> Settings:
    """As the environment now has them."""
    return _read(*map(os.environ.get, VARIABLES))


@lru_cache(maxsize=1)
def _read(*_values: str | None) -> Settings:
    try:
        return Settings()
    except ValidationError as error:
        fault = error.errors()[0]
        name = str(fault["loc"][0])
        raise SettingError(
            f"{name if name in VARIABLES else f'SOM_{name.upper()}'} is not valid: {fault['msg']}."
        ) from None
