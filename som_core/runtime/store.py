"""The file store: uploads, parsed tables and trained runs. Each is written once, whole, and never changed."""

import hashlib
from dataclasses import fields
from functools import lru_cache
from pathlib import Path
from typing import IO, Any

import numpy as np

from som_core.analysis.replay import Replay
from som_core.errors import LimitError
from som_core.model import Model, Placement
from som_core.model_file import read_model
from som_core.pipeline import Result, chosen_rows
from som_core.runtime.shelves import Room, keeping, path_of, room_of
from som_core.settings import settings
from som_core.tables.storage import load_table, save_table
from som_core.tables.table import Table


def put_upload(workspace: str, stream: IO[bytes]) -> str:
    """Returns its id, which follows from the content: a workspace keeps the same file once."""
    digest = hashlib.sha256(workspace.encode())
    with keeping(workspace, "uploads", lambda: digest.hexdigest()[:32]) as draft:
        _receive(workspace, stream, draft, digest)
    return digest.hexdigest()[:32]


def put_model(workspace: str, model_id: str, stream: IO[bytes]) -> None:
    with keeping(workspace, "models", model_id) as draft:
        _receive(workspace, stream, draft, hashlib.sha256())
        read_model(Model, draft)


def check_upload(workspace: str, size: int) -> None:
    _check_size(size, room_of(workspace))


def _check_size(size: int, room: Room) -> None:
    limit = settings().max_file_mb
    if size > limit * 1_000_000:
        raise LimitError(f"The file is larger than the limit of {limit:,} MB (SOM_MAX_FILE_MB).")
    room.check(size)


def _receive(workspace: str, stream: IO[bytes], path: Path, digest: Any) -> None:
    room = room_of(workspace)
    with path.open("wb") as file:
        while piece := stream.read(1 << 20):
            _check_size(file.tell() + len(piece), room)
            file.write(piece)
            digest.update(piece)


def put_table(workspace: str, table_id: str, table: Table) -> None:
    with keeping(workspace, "tables", table_id) as draft:
        draft.mkdir()
        save_table(table, draft)


def put_run(workspace: str, run_id: str, result: Result) -> None:
    with keeping(workspace, "runs", run_id) as draft:
        draft.mkdir()
        result.model.save(draft / "model.som")
        for field in fields(Placement):
            np.save(draft / f"{field.name}.npy", getattr(result.placement, field.name))
        if result.replay:
            np.savez(draft / "replay.npz", **vars(result.replay))


def put_check(workspace: str, name: str, arrays: dict[str, np.ndarray]) -> None:
    if get_check(name) is None:
        with keeping(workspace, "checks", name) as draft:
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


def close_files() -> None:
    """A deleted file takes up the disk for as long as it is open."""
    _table.cache_clear()
    _run.cache_clear()


# These hold memory maps of files that never change, so keeping a few open costs little and is always right.
_table = lru_cache(maxsize=32)(load_table)


@lru_cache(maxsize=32)
def _run(folder: Path, table_id: str) -> Result:
    model = get_model(folder.name)
    arrays = [np.asarray(np.load(folder / f"{field.name}.npy", mmap_mode="c")) for field in fields(Placement)]
    return Result(chosen_rows(get_table(table_id), model.recipe), model, Placement(*arrays))
