"""How to read a file. None leaves a choice to the reader."""

from pydantic import BaseModel, ConfigDict, NonNegativeInt


class ReadOptions(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    separator: str | None = None  # one character; " " stands for any run of spaces and tabs
    decimal: str | None = None  # "." or ","
    header_row: NonNegativeInt | None = None  # the header's line in the file, from 1; 0: there is none
    encoding: str | None = None
    missing: tuple[str, ...] = ()  # further codes that mean "no value", such as "-200"
    sheet: str | None = None
