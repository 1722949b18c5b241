import pytest

from som_core.tables.options import ReadOptions
from som_core.tables.read import read_table


@pytest.fixture(scope="session")
def read(tmp_path_factory):
    """Read text or bytes from a file without an extension, as uploads are stored."""
    path = tmp_path_factory.mktemp("tables") / "upload"

    def read(content, progress=None, **options):
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_table(path, ReadOptions(**options), progress)

    return read


@pytest.fixture(scope="session")
def cells():
    """A table as plain lists, with None for gaps."""
    return lambda table: table.frame.astype(object).where(table.frame.notna(), None).to_dict("list")
