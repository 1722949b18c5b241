"""Levels of a category: spellings that differ only in case, spacing or Unicode form are one."""

import unicodedata

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

_TYPOGRAPHY = str.maketrans("‘’“”‐–—−", "''\"\"----", "\x00\u00ad\u200b\ufeff")


def level_key(text: str) -> str:
    """What all spellings of one level have in common."""
    if not (text.isascii() and text.isprintable()):
        folded = unicodedata.normalize("NFKC", text).casefold()
        text = unicodedata.normalize("NFKC", folded).translate(_TYPOGRAPHY)
    return " ".join(text.casefold().split())


def _level_keys(texts: pa.Array) -> pa.Array:
    """`level_key` of each. For plain words with single spaces between them, that is their lower case."""
    odd = pc.invert(pc.match_substring_regex(texts, r"^[!-~]+( [!-~]+)*$"))
    keys = [level_key(text) for text in texts.filter(odd).to_pylist()]
    return pc.replace_with_mask(pc.ascii_lower(texts), odd, pa.array(keys, texts.type))


def text_levels(column: pd.Series) -> pd.Categorical:
    """Sorted levels, each named by its commonest spelling."""
    is_coded = column.dtype == "category"
    codes, found = (column.array.codes, column.array.categories) if is_coded else pd.factorize(column)
    counts = np.bincount(codes[codes >= 0], minlength=len(found))
    used = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
    spellings = pa.chunked_array(pa.array(found.astype("str"))).combine_chunks().take(used)
    places = np.full(len(found) + 1, -1, np.int32)  # the last serves the gaps
    places[used] = pc.rank(_level_keys(spellings), tiebreaker="dense").to_numpy() - 1
    names = pc.utf8_trim_whitespace(spellings.take(np.unique(places[used], return_index=True)[1]))
    return pd.Categorical.from_codes(places[codes], pd.Index(names, dtype="str"), validate=False)


def number_levels(column: pd.Series) -> pd.Categorical:
    """Levels such as "1" and "2.5", in numeric order."""
    codes, values = pd.factorize(column, sort=True)
    levels = pd.Index([number_text(value) for value in values.tolist()], dtype="str")
    return pd.Categorical.from_codes(codes, levels, validate=False)


def number_text(value: float) -> str:
    """The shortest spelling that reads back as the same number."""
    return repr(value + 0).removesuffix(".0")  # adding 0 turns -0.0 into 0.0
