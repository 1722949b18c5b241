"""The one table of settings and limits, read from SOM_* environment variables."""

from pathlib import Path

from platformdirs import user_data_path
from pydantic import Field, PositiveInt
from pydantic_settings import BaseSettings, SettingsConfigDict


class Settings(BaseSettings):
    """Each field is documented in docs/settings.md. Make one where it is needed; it reads the environment."""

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
