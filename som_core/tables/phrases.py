"""Pieces of the sentences that tell how a table was read."""

from collections.abc import Iterable, Sequence


def quote(text: str, longest: int = 60) -> str:
    text = " ".join(text.split())
    return f'"{text}"' if len(text) <= longest else f'"{text[:longest]}…"'


def quote_row(cells: Iterable[str]) -> str:
    return quote(", ".join(cell for cell in cells if cell.strip()))


def quote_some(texts: Sequence[str], most: int = 20) -> str:
    shown = ", ".join(map(quote, texts[:most]))
    return shown if len(texts) <= most else f"{shown} and {len(texts) - most:,} more"
