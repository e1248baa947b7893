"""A folder of the report, which knows the files it wrote, what they came from, and which are the user's."""

import hashlib
import os
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

import msgspec

from hogtrack.atomic import remove_partial_files, replacing, write_atomically
from hogtrack.batch.folders import RECORD
from hogtrack.errors import naming


class _Written(msgspec.Struct):
    key: str  # a hash of all that the file depends on
    digest: str  # of its content, by which an edit is noticed


class _Ledger(msgspec.Struct):
    """It has the name of a clip folder's record, because `track` takes no video from beside that name."""

    report_files: dict[str, _Written]


def key_of(*facts: object) -> str:
    return hashlib.sha256(msgspec.json.encode(facts)).hexdigest()[:32]


def is_report_folder(folder: Path) -> bool:
    return _read_ledger(folder) is not None


class OwnedFolder:
    """Writes only what is out of date. A file in the way that is not as it was written gets another name."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.changed = False
        self.warnings: list[str] = []
        self._files = _read_ledger(path) or {}

    def has(self, name: str, key: str) -> bool:
        return name in self._files and self._files[name].key == key and (self.path / name).is_file()

    @contextmanager
    def writing(self, name: str, key: str) -> Iterator[Path]:
        """Give a path to write to, which becomes the file `name` if the block ends well."""
        with naming(self.path):
            self.path.mkdir(parents=True, exist_ok=True)
            if not (self.path / RECORD).exists():
                self._save()
        with replacing(self.path / name) as partial:
            yield partial
            # The old file goes before the new key is recorded, so a file under a key is always right.
            self._make_room(name)
            self._files[name] = _Written(key, _digest(partial))
            self._save()

    def write(self, name: str, data: bytes, key: str | None = None) -> None:
        """Write a file unless it is up to date. Without a key, its content decides."""
        key = key or key_of(data)
        if not self.has(name, key):
            with self.writing(name, key) as partial:
                partial.write_bytes(data)

    def keep_only(self, names: Collection[str]) -> None:
        """Remove the other files that the report wrote here, and the folder if nothing is left."""
        with naming(self.path):
            remove_partial_files(self.path)
            for name in self._files.keys() - names:
                self._make_room(name)
                del self._files[name]
                self._save()
            with suppress(FileNotFoundError):
                if not self._files and os.listdir(self.path) == [RECORD]:
                    (self.path / RECORD).unlink()
                    self.path.rmdir()

    def _make_room(self, name: str) -> None:
        file = self.path / name
        if name in self._files and file.is_file() and _digest(file) == self._files[name].digest:
            file.unlink()
        elif os.path.lexists(file):
            others = (file.with_stem(f"{file.stem}-yours-{number}") for number in count(1))
            kept = file.rename(next(other for other in others if not os.path.lexists(other)))
            self.warnings.append(f"{file}: not as hogtrack wrote it, so it was kept as {kept.name}")

    def _save(self) -> None:
        write_atomically(self.path / RECORD, msgspec.json.encode(_Ledger(self._files)))
        self.changed = True


def _read_ledger(folder: Path) -> dict[str, _Written] | None:
    try:
        files = msgspec.json.decode((folder / RECORD).read_bytes(), type=_Ledger).report_files
    except (OSError, msgspec.DecodeError):
        return None
    # A report may come from someone else, and its ledger must name nothing outside its folder.
    return {name: written for name, written in files.items() if name == Path(name).name and name.strip(".")}


def _digest(file: Path) -> str:
    with file.open("rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest()[:32]
