"""The clips of a batch, found from the files and folders that the user names."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

import msgspec

from hogtrack.batch.folders import RECORD
from hogtrack.options import Options

VIDEO_SUFFIXES = (".mp4", ".mov", ".m4v", ".avi", ".mkv", ".webm", ".3gp", ".mts", ".m2ts")


class Clip(msgspec.Struct, frozen=True):
    """A video, and everything the user has said about it."""

    path: Path
    options: Options = Options()
    rotate: int = 0
    start: float = 0.0
    end: float | None = None
    fix: Path | None = None
    golfer: str | None = None
    club: str | None = None


class Failure(msgspec.Struct, frozen=True):
    """An input that gave no result. `message` names the file and the cause."""

    path: Path
    message: str


def find_clips(inputs: Iterable[Path], template: Clip) -> tuple[list[Clip], list[Failure]]:
    """Each named file and each video under each named folder, once, with the settings of `template`.

    A clip's golfer is the sub-folder of the named folder that it lies under.
    """
    clips: dict[str, Clip] = {}
    failures: list[Failure] = []
    for given in inputs:
        if os.path.isdir(given):
            found = [(file, file.relative_to(given).parts[:-1]) for file in _videos_under(given, failures)]
            if not found:
                failures.append(Failure(given, f"{given}: no videos in this folder"))
        else:
            found = [(given, ())]
        for file, folders in found:
            golfer = folders[0].encode(errors="replace").decode() if folders else None
            clips.setdefault(
                os.path.realpath(file), msgspec.structs.replace(template, path=file, golfer=golfer)
            )
    return list(clips.values()), failures


def _videos_under(top: Path, failures: list[Failure]) -> Iterator[Path]:
    def note(error: OSError) -> None:
        failures.append(Failure(Path(error.filename), f"{error.filename}: {error.strerror}"))

    for folder, subfolders, files in os.walk(top, onerror=note):
        # Hidden names are the system's: ._ resource forks, .Trashes, .thumbnails, Android's .trashed files.
        subfolders[:] = sorted(name for name in subfolders if not name.startswith("."))
        if RECORD not in files:
            videos = (name for name in files if name.lower().endswith(VIDEO_SUFFIXES) and name[0] != ".")
            yield from (Path(folder, name) for name in sorted(videos))
