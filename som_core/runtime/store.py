"""The file store: uploads, parsed tables and trained runs. Each is written once, whole, and never changed."""

import hashlib
import secrets
import shutil
from dataclasses import fields
from functools import lru_cache
from pathlib import Path
from typing import IO, Any, Literal

import numpy as np

from som_core.analysis.replay import Replay
from som_core.errors import LimitError
from som_core.files import replacing
from som_core.model import Model, Placement
from som_core.model_file import read_model
from som_core.pipeline import Result, chosen_rows
from som_core.settings import settings
from som_core.tables.storage import load_table, save_table
from som_core.tables.table import Table

Shelf = Literal["uploads", "tables", "runs", "checks", "models"]


def path_of(shelf: Shelf, name: str) -> Path:
    folder = settings().data_dir / shelf
    folder.mkdir(parents=True, exist_ok=True)
    return folder / name


def check_upload_size(size: int) -> None:
    limit = settings().max_file_mb
    if size > limit * 1_000_000:
        raise LimitError(f"The file is larger than the limit of {limit:,} MB (SOM_MAX_FILE_MB).")


def put_upload(workspace: str, stream: IO[bytes]) -> str:
    """Returns its id, which follows from the content: a workspace keeps the same file once."""
    digest, arrived = hashlib.sha256(workspace.encode()), path_of("uploads", f".{secrets.token_hex(8)}")
    with replacing(arrived) as draft:
        _receive(stream, draft, digest)
    return arrived.replace(path_of("uploads", digest.hexdigest()[:32])).name


def put_model(model_id: str, stream: IO[bytes]) -> None:
    with replacing(path_of("models", model_id)) as draft:
        _receive(stream, draft, hashlib.sha256())
        read_model(Model, draft)


def _receive(stream: IO[bytes], path: Path, digest: Any) -> None:
    with path.open("wb") as file:
        while piece := stream.read(1 << 20):
            file.write(piece)
            digest.update(piece)
            check_upload_size(file.tell())


def put_table(table_id: str, table: Table) -> None:
    with replacing(path_of("tables", table_id)) as draft:
        draft.mkdir()
        save_table(table, draft)


def put_run(run_id: str, result: Result) -> None:
    with replacing(path_of("runs", run_id)) as draft:
        draft.mkdir()
        result.model.save(draft / "model.som")
        for field in fields(Placement):
            np.save(draft / f"{field.name}.npy", getattr(result.placement, field.name))
        if result.replay:
            np.savez(draft / "replay.npz", **vars(result.replay))


def put_check(name: str, arrays: dict[str, np.ndarray]) -> None:
    if get_check(name) is None:
        with replacing(path_of("checks", name)) as draft:
            draft.mkdir()
            for key, array in arrays.items():
                np.save(draft / f"{key}.npy", array)


def get_check(name: str) -> dict[str, np.ndarray] | None:
    files = path_of("checks", name).glob("*.npy")
    return {file.stem: np.load(file, mmap_mode="r") for file in files} or None


def get_table(table_id: str) -> Table:
    return _table(path_of("tables", table_id))


def get_model(run_id: str) -> Model:
    return read_model(Model, path_of("runs", run_id) / "model.som")


def get_added_model(model_id: str) -> Model:
    return read_model(Model, path_of("models", model_id))


def get_replay(run_id: str) -> Replay:
    with np.load(path_of("runs", run_id) / "replay.npz") as arrays:
        return Replay(**arrays)


def get_run(run_id: str, table_id: str) -> Result:
    return _run(path_of("runs", run_id), table_id)


def remove(shelf: Shelf, name: str) -> None:
    _table.cache_clear()
    _run.cache_clear()
    for path in path_of(shelf, name).parent.glob(f"{name}*"):  # a run's checks start with its id
        if path.is_dir():
            shutil.rmtree(path)
        else:
            path.unlink()


# These hold memory maps of files that never change, so keeping a few open costs little and is always right.
_table = lru_cache(maxsize=8)(load_table)


@lru_cache(maxsize=8)
def _run(folder: Path, table_id: str) -> Result:
    model = get_model(folder.name)
    arrays = [np.asarray(np.load(folder / f"{field.name}.npy", mmap_mode="c")) for field in fields(Placement)]
    return Result(chosen_rows(get_table(table_id), model.recipe), model, Placement(*arrays))
