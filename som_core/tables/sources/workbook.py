"""An Excel or OpenDocument workbook."""

import re
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import reduce
from pathlib import Path

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from som_core.errors import SettingError, TableError
from som_core.tables import limits
from som_core.tables.grid import Grid
from som_core.tables.levels import number_text
from som_core.tables.options import ReadOptions
from som_core.tables.phrases import quote, quote_some
from som_core.tables.sources.body import from_rows, without_filler
from som_core.tables.sources.header import find_header
from som_core.tables.sources.margins import trimmed_grid
from som_core.tables.sources.pattern import cell_kind, filled

SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
TOP_ROWS = 300
BYTES_PER_CELL = 100  # in the library's full rectangle of cells, then as a Python string
_THREE_DECIMALS = re.compile(r"-?[1-9]\d{0,2}\.\d{3}")


def read_workbook(path: Path, options: ReadOptions, progress: Callable[[float], None]) -> Grid:
    try:
        _check_expansion(path)
        with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
            names = [s.name for s in book.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet]
            sheet = _chosen_sheet(book, names, options.sheet)
    except PasswordError:
        raise TableError("The workbook is protected by a password; save a copy without one.") from None
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError):
        raise TableError(
            "The file is a damaged workbook, or an archive that must be unpacked first."
        ) from None
    progress(0.4)
    grid = _read_sheet(sheet, options, progress)
    others = [name for name in names if name != sheet.name]
    note = f"The sheet {quote(sheet.name)} was read; the workbook also has {quote_some(others)}."
    return replace(
        grid, sheets=tuple(names), notes=(note, *grid.notes) if others and not options.sheet else grid.notes
    )


def _check_expansion(path: Path) -> None:
    if not zipfile.is_zipfile(path):
        return
    with zipfile.ZipFile(path) as archive:
        limits.check_expanded_size(sum(member.file_size for member in archive.infolist()))
        for name in filter(re.compile(r"xl/worksheets/[^/]+\.xml").fullmatch, archive.namelist()):
            limits.check_expanded_size(BYTES_PER_CELL * _area(archive, name))


def _area(archive: zipfile.ZipFile, name: str) -> int:
    """Up to the farthest cell with a value: one stray cell can make a small file fill all memory."""
    rows = columns = 0
    with archive.open(name) as member:
        while chunk := member.read(1 << 22):
            if cells := re.findall(rb'c r="([A-Z]+)(\d+)"[^>/]*>', chunk):
                rows = max(rows, int(cells[-1][1]))
                columns = max(columns, *map(_column_number, {letters for letters, _ in cells}))
    return rows * columns


def _column_number(letters: bytes) -> int:
    return reduce(lambda number, letter: 26 * number + letter - ord("A") + 1, letters, 0)


def _chosen_sheet(book: CalamineWorkbook, names: list[str], wanted: str | None) -> CalamineSheet:
    """Unless the user chose: the first visible sheet that is not far smaller than the largest."""
    if wanted is not None:
        if wanted not in names:
            raise SettingError(f"The workbook has no sheet {quote(wanted)}; it has {quote_some(names)}.")
        return book.get_sheet_by_name(wanted, load_merged_cells=False)
    hidden = {sheet.name for sheet in book.sheets_metadata if sheet.visible != SheetVisibleEnum.Visible}
    sheets = [
        book.get_sheet_by_name(name, load_merged_cells=False)
        for name in [name for name in names if name not in hidden] or names
    ]
    if not sheets:
        raise TableError("The workbook has no sheet with cells.")
    sizes = [_content(sheet) for sheet in sheets] if len(sheets) > 1 else [0]
    return next(sheet for sheet, size in zip(sheets, sizes, strict=True) if 4 * size >= max(sizes))


def _content(sheet: CalamineSheet) -> float:
    """Prose counts for little beside numbers."""
    weights = {"gap": 0, "word": 0.2, "number": 1, "date": 1}
    return sum(weights[cell_kind(_spell(cell))] for row in sheet.to_python(nrows=100) for cell in row[:50])


def _read_sheet(sheet: CalamineSheet, options: ReadOptions, progress: Callable[[float], None]) -> Grid:
    rows = list(_rows(sheet, options.decimal, progress))
    if not any(map(filled, rows)):
        raise TableError(f"The sheet {quote(sheet.name)} is empty.")
    if (options.header_row or 0) > len(rows):
        raise SettingError(f"The header row must be within the sheet's {len(rows):,} rows.")
    top = rows[: max(options.header_row or 0, sheet.start[0] if sheet.start else 0) + TOP_ROWS]
    header = find_header(top if any(map(filled, top)) else rows, options.header_row)
    body = without_filler(from_rows(rows[header.data_from :], len(rows[0])), header.names)
    line = 0 if header.index is None else header.index + 1
    source = f"Sheet {quote(sheet.name)}, " + (f"header in row {line}" if line else "no header")
    return trimmed_grid(
        header, body, source, options.model_copy(update={"sheet": sheet.name, "header_row": line})
    )


def _rows(
    sheet: CalamineSheet, decimal: str | None, progress: Callable[[float], None]
) -> Iterator[list[str]]:
    rows: Sequence[Sequence[object]] = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    for index, row in enumerate(rows):
        if index % 5000 == 0:
            progress(0.4 + 0.6 * index / len(rows))
        yield [_spell(cell, decimal) for cell in row]


def _spell(cell: object, decimal: str | None = None) -> str:
    """A cell as text that reads back as the same value, whatever the text cells around it look like."""
    if not isinstance(cell, float):
        return cell.value if isinstance(cell, CellError) else str(cell)
    text = number_text(cell)
    if _THREE_DECIMALS.fullmatch(text):
        text += "0"  # or it might be taken for thousands
    return text.replace(".", decimal or ".")
