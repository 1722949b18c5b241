"""A column of text as its distinct spellings, and what these say as numbers."""

from collections.abc import Iterable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from som_core.tables import gaps, numerals
from som_core.tables.numerals import OTHER_MARK

MANY_NUMBERS = 10  # with more distinct numbers than this, a column is no list of coded answers
PROBES = 5_000
_MUCH_TEXT = 5_000_000  # bytes


class Spellings:
    """All arrays but `codes` have one entry for each distinct spelling.

    `decimal` is the user's choice, which rules out the other mark, and `missing` their codes for gaps.
    """

    def __init__(self, cells: numerals.Text, decimal: str | None = None, missing: Iterable[str] = ()) -> None:
        self.decimal = decimal
        self.text, self.codes = _encode(cells.fill_null(""))  # `codes`: each row's place in `text`
        self.counts = np.bincount(self.codes, minlength=len(self.text))
        self.tidied = numerals.tidy(self.text)
        self.readable = {
            mark: numerals.readable(self.tidied, mark) & (decimal in (None, mark)) for mark in ".,"
        }
        self.is_number = self.readable["."] | self.readable[","]
        self.is_stray = ~self.is_number & ~self.among(gaps.AMONG_NUMBERS.union(missing))
        either = self.tidied.filter(self.readable["."] & self.readable[","])
        self.doubtful = either.filter(numerals.matching(either, "[.,]"))  # such as 1,234: two readings

    def among(self, words: frozenset[str]) -> np.ndarray:
        trimmed = pc.utf8_trim_whitespace(self.text)
        return pc.is_in(trimmed, pa.array(words, pa.string())).to_numpy(zero_copy_only=False)

    def gap_words(self) -> frozenset[str]:
        return frozenset(map(str.strip, self.text.filter(~self.is_number & ~self.is_stray).to_pylist()))

    def only_under(self, mark: str) -> int:
        """How many cells are numbers under this decimal mark alone."""
        return int(self.counts[self.readable[mark] & ~self.readable[OTHER_MARK[mark]]].sum())

    @property
    def mark(self) -> str:
        """The decimal mark that the cells prove; "" if they prove none."""
        points, commas = self.only_under("."), self.only_under(",")
        return "," if commas > points else "." if points else ""

    @property
    def looks_grouped(self) -> bool:
        """Whole numbers such as 638 beside doubtful ones such as 1.140, and no other fraction."""
        if self.mark or not len(self.doubtful):
            return False
        return bool(numerals.matching(self.tidied, r"^\D*[1-9]\d{0,2}\D*$").any())

    @property
    def holds_numbers(self) -> bool:
        """Numbers with the odd stray word, as against answers such as 1, 2, 3+ or codes such as 12, A7."""
        numbers, strays = self.counts[self.is_number].sum(), self.counts[self.is_stray].sum()
        if numbers <= strays and np.count_nonzero(self.is_number) <= MANY_NUMBERS:
            return False
        if np.count_nonzero(self.is_number) > MANY_NUMBERS:
            return bool(strays <= max(0.1 * numbers, 3) or np.count_nonzero(self.is_stray) <= 3)
        fractions = bool(self.mark) and numbers >= 2 * strays
        return bool(fractions or strays <= max(0.02 * numbers, 1))

    def values(self, fallback_mark: str = ".") -> np.ndarray:
        """Each row as float64. A cell that only the other mark can read is read by that."""
        mark = self.mark or self.decimal or fallback_mark
        values = numerals.parse(self.tidied, self.readable[mark], mark)
        rest = self.is_number & ~self.readable[mark]
        if rest.any():
            values[rest] = numerals.parse(self.tidied, rest, OTHER_MARK[mark])[rest]
        return values[self.codes]


def _encode(cells: numerals.Text) -> tuple[pa.Array, np.ndarray]:
    """Hashing is slow and gains nothing where cells hardly ever repeat, so there each stands for itself."""
    if len(cells) > 20 * PROBES or (len(cells) > 2 * PROBES and cells.nbytes > _MUCH_TEXT):
        spread = np.random.default_rng(0).choice(len(cells), PROBES, replace=False)
        if len(cells.take(np.sort(spread)).unique()) > 0.996 * PROBES:
            return pa.chunked_array(cells).combine_chunks().cast(pa.string()), np.arange(len(cells))
    encoded = pa.chunked_array(cells.dictionary_encode()).combine_chunks()
    return encoded.dictionary.cast(pa.string()), encoded.indices.to_numpy()
