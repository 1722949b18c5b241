"""Numbers and lists as a reader wants them."""

import math
from collections.abc import Sequence


def number(value: float, digits: int = 6) -> str:
    """At most `digits` significant digits, but every digit before the point: 9,800 and 0.125."""
    if 1e-4 <= abs(value) < 10**digits - 1:  # the same as below, but quicker
        return f"{value:,.{digits}g}"
    if value == 0 or not 1e-5 <= abs(value) < 1e15:
        return f"{value + 0.0:.{digits}g}"
    decimals = max(0, digits - 1 - math.floor(math.log10(abs(value))))
    text = f"{value:,.{decimals}f}"
    return text.rstrip("0").rstrip(".") if decimals else text


def contrast(a: float, b: float) -> tuple[str, str]:
    """Two numbers with just enough digits to tell them apart: 84k and 41k."""
    for digits in range(3, 12):
        pair = brief(a, digits), brief(b, digits)
        if pair[0] != pair[1]:
            break
    return pair


def brief(value: float, digits: int = 3) -> str:
    for size, suffix, start in ((1e12, "T", 1e12), (1e9, "B", 1e9), (1e6, "M", 1e6), (1e3, "k", 1e4)):
        if start <= abs(value) < 1e15:
            return number(value / size, digits) + suffix
    return number(value, digits)


def percent(share: float) -> str:
    """Never rounds to 0% or 100% what is not."""
    if 0 < share < 0.001:
        return "under 0.1%"
    if 0.999 < share < 1:
        return "over 99.9%"
    return f"{share:.1%}" if 0 < share < 0.01 or 0.99 < share < 1 else f"{share:.0%}"


def count(amount: int, noun: str) -> str:
    return f"{amount:,} {noun}" + ("" if amount == 1 else "s")


def listing(items: Sequence[str], most: int = 5) -> str:
    """'a, b and c', or 'a, b and 7 more'."""
    shown = [*items[:most], f"{len(items) - most:,} more"] if len(items) > most else list(items)
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def shortened(text: str, most: int) -> str:
    """On one line, and at most `most` characters."""
    text = " ".join(text.split())
    return text if len(text) <= most else text[: most - 1] + "…"
