"""Split lines of text into cells."""

import csv
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from som_core.errors import TableError

NO_SEPARATOR = "\x1f"  # for a file of one column

csv.field_size_limit(2**31 - 1)  # as Arrow has none


@dataclass(frozen=True)
class Dialect:
    separator: str
    spaced: bool = False  # spaces follow the separator, and are no part of the next cell

    def records(self, lines: Sequence[str], strict: bool = False) -> Iterator[tuple[range, list[str]]]:
        """Each row's cells, with the indices of its lines."""
        if self.separator == " ":
            lines = [line.replace("\t", " ").strip(" \r\n") + "\n" for line in lines]
        skip_spaces = self.spaced or self.separator == " "
        reader = csv.reader(lines, delimiter=self.separator, skipinitialspace=skip_spaces, strict=strict)
        start = 0
        for cells in reader:
            yield range(start, reader.line_num), cells
            start = reader.line_num

    def closes_quotes(self, lines: Sequence[str]) -> bool:
        """A cell may span lines, but a quote that is left open would swallow the rows below it."""
        try:
            list(self.records(lines, strict=True))
        except csv.Error:
            return False
        return True


def open_quote_error(line: int) -> TableError:
    return TableError(f"A quotation mark on line {line:,} is never closed.")
