"""The layout of a text file, found from its top lines."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import median_low

from som_core.errors import SettingError, TableError
from som_core.tables import limits
from som_core.tables.options import ReadOptions
from som_core.tables.sources.dialect import Dialect, open_quote_error
from som_core.tables.sources.header import Header, find_header
from som_core.tables.sources.pattern import Row, filled
from som_core.tables.sources.separator import find_dialect


@dataclass(frozen=True)
class Layout:
    dialect: Dialect
    header: Header
    header_line: int  # from 1; 0: there is none
    lines_above: int  # lines before the first that may be data
    has_row_names: bool

    @property
    def width(self) -> int:
        return max(self.header.pattern.width, _extent(self.header.names))


def find_layout(lines: Sequence[str], options: ReadOptions) -> Layout:
    if (options.header_row or 0) > len(lines):
        raise SettingError(f"The header row must be within the first {len(lines):,} lines of this file.")
    skipped = max((options.header_row or 0) - 1, 0)
    dialect = find_dialect(lines[skipped:], options.separator)
    starts, rows = _rows(lines, dialect, skipped)
    if not any(map(filled, rows[skipped:])):
        raise TableError("The file holds no values" + (" from the header row on." if skipped else "."))
    limits.check_shape(columns=median_low(map(filled, rows)))  # at once; exactly only when trimmed
    header = find_header(rows, options.header_row)
    header_line = 0 if header.index is None else starts[header.index] + 1
    # With commas and no quotes, one column of decimal commas would look just like row names.
    is_trusted = dialect.separator != "," or '"' in lines[header_line - 1] or options.header_row is not None
    has_row_names = is_trusted and _has_row_names(header)
    if has_row_names:
        note = "The header is one name short, so the first column was taken as row names."
        header = replace(header, names=["", *header.names], notes=(*header.notes, note))
    elif header.names and options.header_row is None and _lacks_names(header):
        raise TableError(
            f"The header on line {header_line} has {len(header.names)} names but the rows have "
            f"{header.pattern.width} cells; check the separator, or set the header row to read it anyway."
        )
    return Layout(dialect, header, header_line, starts[header.data_from], has_row_names)


def _rows(lines: Sequence[str], dialect: Dialect, skipped: int) -> tuple[list[int], list[list[str]]]:
    """Each row with its first line, and the line after the last. Quotes in skipped lines do not count."""
    lines = [
        line.replace('"', "") if i < skipped or line.startswith("# ") else line
        for i, line in enumerate(lines)
    ]
    starts, rows = [], []
    for span, cells in dialect.records(lines):
        may_go_on = span.stop == len(lines) and span.start > 1  # past the end of these lines
        if len(span) > 1 and not may_go_on and not dialect.closes_quotes(lines[span.start : span.stop]):
            raise open_quote_error(span.start + 1)
        if dialect.separator == " " and cells[:1] == ["#"] and cells[1:]:
            cells = [f"# {cells[1]}", *cells[2:]]
        starts.append(span.start)
        rows.append(cells)
    return [*starts, len(lines)], rows


def _extent(row: Row) -> int:
    return max((index + 1 for index, cell in enumerate(row) if cell.strip()), default=0)


def _lacks_names(header: Header) -> bool:
    body = header.pattern.body
    return 2 * sum(_extent(row) > len(header.names) for row in body) > len(body)


def _has_row_names(header: Header) -> bool:
    """As R's write.table saves them: in a first column that the header leaves out."""
    if not header.names or len(header.names) + 1 != header.pattern.width or not _lacks_names(header):
        return False
    return len({row[0] for row in header.pattern.body}) == len(header.pattern.body)
