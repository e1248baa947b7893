"""Files that appear whole or not at all."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from hogtrack.errors import naming

_PARTIAL = ".hogtrack-partial"


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Give a hidden path to write to, which takes the place of `path` if the block ends well."""
    partial = path.with_name(f".{path.name}.{os.getpid()}{_PARTIAL}")
    with naming(path):
        try:
            yield partial
            # Without this, a power cut can leave the new name on an empty file.
            with partial.open("rb+") as file:
                os.fsync(file.fileno())
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)


def write_atomically(path: Path, data: bytes) -> None:
    with replacing(path) as partial:
        partial.write_bytes(data)


def remove_partial_files(folder: Path) -> None:
    """Remove what a killed process was writing."""
    for partial in folder.glob(f".*{_PARTIAL}"):
        partial.unlink(missing_ok=True)
