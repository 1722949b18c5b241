"""The one table of settings and limits, read from SOM_* environment variables."""

import os
from functools import lru_cache
from pathlib import Path

from platformdirs import user_data_path
from pydantic import Field, PositiveInt, SecretStr, ValidationError, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from som_core.errors import SettingError


class Settings(BaseSettings):
    """Each field is documented in docs/deployment.md."""

    model_config = SettingsConfigDict(env_prefix="SOM_", env_ignore_empty=True, frozen=True)

    data_dir: Path = user_data_path("som-explorer", appauthor=False)
    port: int = Field(default=8050, validation_alias="PORT")
    url_prefix: str = Field(default="", pattern=r"^/?([\w~-][\w.~-]*/?)*$")
    password: SecretStr | None = None
    secret_key: SecretStr | None = Field(default=None, min_length=32)
    redis_url: SecretStr | None = None
    database_url: SecretStr | None = None
    threads: PositiveInt | None = None
    silent_seconds: PositiveInt = 30

    max_jobs: PositiveInt = 2
    max_workspace_jobs: PositiveInt = 10
    max_job_seconds: PositiveInt = 3_600
    max_workspace_mb: PositiveInt = 20_000
    max_total_mb: PositiveInt = 200_000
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

    @field_validator("url_prefix")
    @classmethod
    def _from_the_root(cls, prefix: str) -> str:
        return f"/{prefix.strip('/')}".rstrip("/")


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
