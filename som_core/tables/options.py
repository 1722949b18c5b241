"""How to read a file. None leaves a choice to the reader."""

import codecs
import io

from pydantic import ConfigDict

from som_core.choices import Choices
from som_core.errors import SettingError
from som_core.tables.precedent import Precedent

SEPARATOR_NAMES = {",": "comma", ";": "semicolon", "\t": "tab", "|": "pipe", " ": "space"}
_SEPARATORS_BY_NAME = {name: sign for sign, name in SEPARATOR_NAMES.items()} | {"\\t": "\t"}


class ReadOptions(Choices):
    model_config = ConfigDict(coerce_numbers_to_str=True)  # a code may be given as -200

    separator: str | None = None  # one character, or a name such as "tab"; " " is any run of spaces and tabs
    decimal: str | None = None  # "." or ","
    header_row: int | None = None  # the header's line in the file, from 1; 0: there is none
    encoding: str | None = None
    missing: tuple[str, ...] = ()  # further codes that mean "no value", such as "-200"
    sheet: str | None = None
    precedent: Precedent = Precedent()  # set by a model, for the rows that it scores


def checked(options: ReadOptions) -> ReadOptions:
    """The options in their standard spelling."""
    separator = _SEPARATORS_BY_NAME.get(options.separator or "", options.separator)
    if separator is not None and (len(separator) != 1 or not separator.isascii() or separator in '"\r\n\0'):
        raise SettingError(
            f"The separator must be one character such as a comma or a tab, not {separator!r}."
        )
    if options.decimal not in (None, ".", ","):
        raise SettingError(f"The decimal mark must be a point or a comma, not {options.decimal!r}.")
    if options.header_row is not None and options.header_row < 0:
        raise SettingError("The header row must be a line number from 1, or 0 if there is no header.")
    encoding = None if options.encoding is None else _codec(options.encoding)
    missing = tuple(code.strip() for code in options.missing)
    return options.replace(separator=separator, encoding=encoding, missing=missing)


def refuse_unused(options: ReadOptions, unused: tuple[str, ...], source: str) -> None:
    for name in unused:
        if getattr(options, name) is not None:
            raise SettingError(f"The {name.replace('_', ' ')} option does not apply to {source}.")


def _codec(encoding: str) -> str:
    try:
        io.TextIOWrapper(io.BytesIO(), encoding)  # also refuses codecs that do not give text
    except (LookupError, ValueError):
        raise SettingError(f"The encoding {encoding!r} is unknown; try utf-8 or cp1252.") from None
    return codecs.lookup(encoding).name
