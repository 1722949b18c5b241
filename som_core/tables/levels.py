"""Levels of a category: spellings that differ only in case, spacing or Unicode form are one."""

import unicodedata
from collections.abc import Sequence

import numpy as np
import pandas as pd

_TYPOGRAPHY = str.maketrans("‘’“”‐–—−", "''\"\"----", "\x00\u00ad\u200b\ufeff")


def level_key(text: str) -> str:
    """What all spellings of one level have in common."""
    if not (text.isascii() and text.isprintable()):
        folded = unicodedata.normalize("NFKC", text).casefold()
        text = unicodedata.normalize("NFKC", folded).translate(_TYPOGRAPHY)
    return " ".join(text.casefold().split())


def merge_spellings(spellings: Sequence[str], codes: np.ndarray) -> pd.Categorical:
    """Sorted levels, each named by its commonest spelling. `codes` index `spellings`; -1 is a gap."""
    counts = np.bincount(codes[codes >= 0], minlength=len(spellings))
    keys = [level_key(spelling) for spelling in spellings]
    names: dict[str, str] = {}
    for index in np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)].tolist():
        names.setdefault(keys[index], spellings[index].strip())
    positions = {key: position for position, key in enumerate(sorted(names))}
    recoded = np.array([*(positions.get(key, -1) for key in keys), -1], np.int32)
    levels = pd.Index([names[key] for key in positions], dtype="str")
    return pd.Categorical.from_codes(recoded[codes], levels, validate=False)


def text_levels(column: pd.Series) -> pd.Categorical:
    if column.dtype == "category":
        return merge_spellings(column.cat.categories.tolist(), column.array.codes)
    codes, spellings = pd.factorize(column)
    return merge_spellings(spellings.astype("str").tolist(), codes)


def number_levels(column: pd.Series) -> pd.Categorical:
    """Levels such as "1" and "2.5", in numeric order."""
    codes, values = pd.factorize(column, sort=True)
    levels = pd.Index([number_text(value) for value in values.tolist()], dtype="str")
    return pd.Categorical.from_codes(codes, levels, validate=False)


def number_text(value: float) -> str:
    """The shortest spelling that reads back as the same number."""
    return repr(value + 0).removesuffix(".0")  # adding 0 turns -0.0 into 0.0
