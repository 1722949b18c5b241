"""A column of text as its distinct spellings, and what these say as numbers."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from som_core.tables import gaps, numerals
from som_core.tables.numerals import OTHER_MARK

MANY_NUMBERS = 10  # with more distinct numbers than this, a column is no list of coded answers


@dataclass(frozen=True)
class Spellings:
    """The arrays of booleans and counts have one entry for each distinct spelling."""

    text: pa.Array
    codes: np.ndarray  # for each row, its place in `text`
    decimal: str | None = None  # the user's choice, which rules out the other mark
    missing: frozenset[str] = frozenset()  # the user's codes for gaps

    @classmethod
    def of(
        cls, cells: numerals.Text, decimal: str | None = None, missing: frozenset[str] = frozenset()
    ) -> "Spellings":
        encoded = pa.chunked_array(cells.fill_null("").dictionary_encode()).combine_chunks()
        return cls(encoded.dictionary.cast(pa.string()), encoded.indices.to_numpy(), decimal, missing)

    @cached_property
    def counts(self) -> np.ndarray:
        return np.bincount(self.codes, minlength=len(self.text))

    @cached_property
    def tidied(self) -> pa.Array:
        return numerals.tidy(self.text)

    @cached_property
    def readable(self) -> dict[str, np.ndarray]:
        found = numerals.readable(self.tidied)
        if self.decimal:
            found[OTHER_MARK[self.decimal]] = np.zeros(len(self.text), bool)
        return found

    @cached_property
    def is_number(self) -> np.ndarray:
        return self.readable["."] | self.readable[","]

    @cached_property
    def is_stray(self) -> np.ndarray:
        return ~self.is_number & ~self.among(gaps.AMONG_NUMBERS | self.missing)

    def among(self, words: frozenset[str]) -> np.ndarray:
        trimmed = pc.utf8_trim_whitespace(self.text)
        return pc.is_in(trimmed, pa.array(words, pa.string())).to_numpy(zero_copy_only=False)

    def gap_words(self) -> frozenset[str]:
        return frozenset(map(str.strip, self.text.filter(~self.is_number & ~self.is_stray).to_pylist()))

    def only_under(self, mark: str) -> int:
        """How many cells are numbers under this decimal mark alone."""
        return int(self.counts[self.readable[mark] & ~self.readable[OTHER_MARK[mark]]].sum())

    @cached_property
    def mark(self) -> str:
        """The decimal mark that the cells prove; "" if they prove none."""
        points, commas = self.only_under("."), self.only_under(",")
        return "," if commas > points else "." if points else ""

    @cached_property
    def doubtful(self) -> pa.Array:
        """Spellings such as 1,234, which are one number under each mark."""
        either = self.tidied.filter(self.readable["."] & self.readable[","])
        return either.filter(numerals.matching(either, "[.,]"))

    @cached_property
    def looks_grouped(self) -> bool:
        """Whole numbers such as 638 beside doubtful ones such as 1.140, and no other fraction."""
        if self.mark or not len(self.doubtful):
            return False
        return bool(numerals.matching(self.tidied, r"^\D*[1-9]\d{0,2}\D*$").any())

    @cached_property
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
