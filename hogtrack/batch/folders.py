"""Output folders. Each belongs to one video, and a hidden record in it says which, and what was done."""

import hashlib
import os
import shutil
from collections.abc import Iterator
from itertools import count
from pathlib import Path

import msgspec

from hogtrack.atomic import write_atomically
from hogtrack.errors import naming

RECORD = ".hogtrack.json"
SUMMARY = "summary.csv"
_LONGEST_STEM = 200  # bytes; file systems allow 255


class Record(msgspec.Struct):
    source: str  # the video's real path, as a file: URI, which can spell any name
    key: str | None = None  # a hash of all that the folder's files depend on
    swings: int = 0  # how many swings may have files here


def read_record(folder: Path) -> Record | None:
    """The folder's record, or None if the folder is not hogtrack's."""
    try:
        return msgspec.json.decode((folder / RECORD).read_bytes(), type=Record)
    except (OSError, msgspec.DecodeError):
        return None


def write_record(folder: Path, record: Record) -> None:
    write_atomically(folder / RECORD, msgspec.json.encode(record))


def source_of(video: Path) -> str:
    return Path(os.path.realpath(video)).as_uri()


def clip_folders(out: Path) -> Iterator[tuple[Path, Record]]:
    """The folders that hogtrack made in `out`, in order of name."""
    for folder in sorted(out.iterdir()):
        if not folder.name.startswith(".") and (record := read_record(folder)):
            yield folder, record


class OutputFolders:
    """Hands out the folders of an output directory, the same one to the same video in every run."""

    def __init__(self, out: Path) -> None:
        self._out = out
        with naming(out):
            out.mkdir(parents=True, exist_ok=True)
            self._owned = {record.source: folder for folder, record in clip_folders(out)}

    def claim(self, video: Path) -> Path:
        """The video's folder: its stem, with a hash of its path added if that name is taken."""
        source = source_of(video)
        if source not in self._owned:
            # The folder is renamed into place with its record inside, so no other run can take it half made.
            staged = self._out / f".claim-{os.getpid()}"
            with naming(self._out):
                try:
                    staged.mkdir(exist_ok=True)
                    write_record(staged, Record(source))
                    free = next(f for f in self._candidates(video, source) if not os.path.lexists(f))
                    self._owned[source] = staged.rename(free)
                finally:
                    shutil.rmtree(staged, ignore_errors=True)
        return self._owned[source]

    def _candidates(self, video: Path, source: str) -> Iterator[Path]:
        stem = (
            video.stem.encode(errors="ignore")[:_LONGEST_STEM].decode(errors="ignore").strip(". ") or "clip"
        )
        if stem.lower() != SUMMARY:
            yield self._out / stem
        tagged = f"{stem}-{hashlib.sha256(source.encode()).hexdigest()[:8]}"
        yield self._out / tagged
        yield from (self._out / f"{tagged}-{number}" for number in count(2))


def release_if_unused(folder: Path) -> None:
    """Remove a claimed folder that holds nothing but its record."""
    if folder.is_dir() and os.listdir(folder) == [RECORD]:
        shutil.rmtree(folder, ignore_errors=True)
