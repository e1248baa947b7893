"""The swings of a result.json, as references."""

import os
from pathlib import Path

from hogtrack.errors import HogtrackError
from hogtrack.library.reference import Reference
from hogtrack.result import load


def result_folder(path: Path) -> Path:
    return path if path.is_dir() else path.parent


def swings_in(path: Path, only: int | None = None) -> dict[int, Reference]:
    """The result's swings, or `only` one, by their number from 1. Each is named after the result's folder."""
    result = load(path)
    count = len(result.swings)
    if not count:
        raise HogtrackError(f"{path}: holds no swing ({result.reason or 'no reason given'})")
    if only and only > count:
        raise HogtrackError(f"{path}: has no swing {only}; its last is swing {count}")
    name = os.fsencode(result_folder(path).resolve().name).decode(errors="replace")  # JSON holds only UTF-8
    return {
        number: Reference(
            name=name if count == 1 else f"{name} swing {number}",
            club=result.club,
            video=result.video,
            swing=swing,
        )
        for number, swing in enumerate(result.swings, 1)
        if only in (None, number)
    }
