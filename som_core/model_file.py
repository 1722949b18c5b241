"""The `.som` file: a zip of `model.json` and numbered `.npy` arrays. Nothing in it is ever executed."""

import io
import json
import zipfile
import zlib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import TypeVar

import numpy as np
from pydantic import TypeAdapter

from som_core.errors import LimitError, ModelError
from som_core.settings import settings

FORMAT = "som-explorer model"
VERSION = 1

Content = TypeVar("Content")
# Building one takes longer than reading a model.
_adapter: Callable[[type], TypeAdapter] = cache(TypeAdapter)


def model_bytes(content: object) -> bytes:
    file = io.BytesIO()
    arrays: list[np.ndarray] = []
    fields = _adapter(type(content)).dump_python(content, mode="json", context=arrays)
    header = {"format": FORMAT, "version": VERSION, "arrays": len(arrays), "model": fields}
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("model.json", json.dumps(header))
        for place, array in enumerate(arrays):
            with archive.open(f"{place}.npy", "w", force_zip64=True) as member:
                np.save(member, np.ascontiguousarray(array), allow_pickle=False)
    return file.getvalue()


def read_model(kind: type[Content], path: Path) -> Content:
    try:
        with zipfile.ZipFile(path) as archive:
            header = _header(archive)
            arrays = [np.load(archive.open(f"{n}.npy"), allow_pickle=False) for n in range(header["arrays"])]
        return _adapter(kind).validate_python(header["model"], context=arrays)
    except (ModelError, LimitError):
        raise
    except (FileNotFoundError, IsADirectoryError):
        raise ModelError(f"There is no file {path}.") from None
    except (zipfile.BadZipFile, zlib.error, LookupError, ValueError, TypeError, EOFError, MemoryError):
        raise ModelError("This is not a SOM Explorer model file, or it is damaged or cut short.") from None


def _header(archive: zipfile.ZipFile) -> dict:
    size, limit = sum(member.file_size for member in archive.infolist()) / 1e6, settings().max_model_mb
    if size > limit:
        raise LimitError(
            f"The model takes {size:,.0f} MB, past the limit of {limit:,} MB (SOM_MAX_MODEL_MB)."
        )
    header = json.loads(archive.read("model.json"))
    if header["format"] != FORMAT:
        raise ValueError(header["format"])
    if header["version"] > VERSION:
        raise ModelError("This model was saved by a newer SOM Explorer; upgrade to open it.")
    return header
