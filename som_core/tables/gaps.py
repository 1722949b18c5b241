"""Words that stand for "no value"."""

# Gaps in a column of any kind.
ALWAYS = frozenset(
    {"", "?", "N/A", "n/a", "NaN", "nan", "NaT", "NULL", "null", "<NA>", "\\N", "#N/A", "#NA", "#NULL!"}
    | {"#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#SPILL!", "#CALC!"}
)

_WORDS = ("na", "n/a", "n.a.", "n.a", "nan", "null", "(null)", "none", "nil", "missing", "(blank)", "k.a.")
_SIGNS = ("-", "--", "---", "–", "—", ".", "..", "...", "…", "??", "*", ":")

# Gaps among numbers. Among text they are values, unless the same file uses them among numbers.
AMONG_NUMBERS = ALWAYS.union(_SIGNS, _WORDS, map(str.upper, _WORDS), map(str.title, _WORDS))
