"""Bytes to text."""

import codecs
from pathlib import Path

import charset_normalizer

from som_core.errors import TableError

SAMPLE_BYTES = 1 << 18
NOT_A_TABLE = "The file is not delimited text such as CSV, an Excel workbook or Parquet."


def find_encoding(path: Path) -> str:
    match = charset_normalizer.from_bytes(_sample(path), cp_isolation=["utf_8", "utf_16", "cp1252"]).best()
    if match is None:
        raise TableError(
            "The file was not recognised as text, a workbook or Parquet; "
            "if it is text, name its encoding, such as cp1252."
        )
    return codecs.lookup(match.encoding).name


def _sample(path: Path) -> bytes:
    """All of a small file; of a large one, whole lines from the first with a byte that is not ASCII."""
    if path.stat().st_size <= SAMPLE_BYTES:
        return path.read_bytes()
    with path.open("rb") as file:
        while (chunk := file.read(SAMPLE_BYTES)) and chunk.isascii():
            pass
        before = chunk[: len(chunk) - len(chunk.lstrip(bytes(range(128))))]
        file.seek(_after_last_line(before) - len(chunk), 1)
        sample = file.read(SAMPLE_BYTES)
    if len(sample) < SAMPLE_BYTES or b"\0" in sample:  # UTF-16 must keep its even length
        return sample
    return sample[: _after_last_line(sample) or None]


def _after_last_line(data: bytes) -> int:
    return max(data.rfind(b"\n"), data.rfind(b"\r")) + 1
