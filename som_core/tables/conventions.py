"""What holds for a whole file, learned from its columns: the decimal mark and the words for gaps."""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd
import pyarrow as pa

from som_core.tables import gaps, numerals
from som_core.tables.bare import Numbers, bare_mark, parse_bare
from som_core.tables.grid import Cells
from som_core.tables.numerals import OTHER_MARK
from som_core.tables.options import ReadOptions
from som_core.tables.spellings import Spellings

PROBE_CELLS = 20


@dataclass(frozen=True)
class Survey:
    """A first look at one column."""

    content: Numbers | Spellings | pd.Series
    written: pa.ChunkedArray | None = None  # the text of bare numbers, where they do not give it back
    mark: str = ""  # the decimal mark that it proves
    gap_words: frozenset[str] = frozenset()  # those it uses among numbers
    is_text: bool = False


@dataclass(frozen=True)
class Conventions:
    mark: str  # for columns that prove none of their own
    mark_is_guess: bool
    gap_words: frozenset[str]  # what means "no value" among text
    gap_numbers: tuple[float, ...]  # and among numbers


def survey(name: str, cells: Cells, options: ReadOptions) -> Survey:
    if isinstance(cells, pd.Series):
        return Survey(cells)
    if isinstance(cells, Numbers):
        return Survey(cells, None, cells.mark, cells.gap_words)
    if options.precedent.is_text(name):
        return Survey(Spellings(cells, options.decimal, options.missing), is_text=True)
    mark = bare_mark(cells[:PROBE_CELLS].drop_null().to_pylist(), options.decimal)
    if mark is not None and (bare := parse_bare(cells, mark)):
        keep = bool(mark) or bare.lost_digits  # as an ID, 1.10 is not 1.1
        return Survey(bare, cells if keep else None, mark, bare.gap_words)
    spellings = Spellings(cells, options.decimal, options.missing)
    if spellings.holds_numbers:
        return Survey(spellings, cells, spellings.mark, spellings.gap_words())
    return Survey(spellings, is_text=True)


def learn(surveys: Sequence[Survey], options: ReadOptions) -> Conventions:
    marks, earlier = [column.mark for column in surveys if column.mark], options.precedent
    mark = options.decimal or max(".,", key=marks.count)
    is_guess = not options.decimal and len(set(marks)) != 1
    if is_guess and not marks:
        mark = earlier.decimal or _likelier_mark(surveys, options)
    found = set(earlier.gap_words).union(*(column.gap_words for column in surveys))
    words = gaps.ALWAYS.union(options.missing, found.difference(earlier.real_words))
    codes = Spellings(pa.array(options.missing, pa.string())).values(mark) if options.missing else ()
    return Conventions(mark, is_guess, words, tuple(codes))


def _likelier_mark(surveys: Sequence[Survey], options: ReadOptions) -> str:
    """For a file in which every number with a mark looks like 1,234 or 1.234."""
    for column in surveys:
        spellings = column.content
        if isinstance(spellings, Spellings) and not column.is_text and len(spellings.doubtful):
            seen = "," if "," in spellings.doubtful[0].as_py() else "."
            if spellings.looks_grouped and numerals.matching(spellings.doubtful, r"0\D*$").any():
                return OTHER_MARK[seen]  # whoever writes 1.250 for a fraction writes 7.000, not 7
            return "," if seen == "," and options.separator == ";" else "."
    return "."
