"""The files in a clip's folder: their names, and the writing of those that are missing."""

from pathlib import Path
from typing import Literal

import msgspec

from hogtrack.atomic import write_atomically
from hogtrack.output.overlay import write_overlay
from hogtrack.output.stills import draw_stills
from hogtrack.output.tables import tracks_csv
from hogtrack.result import RESULT, Result
from hogtrack.video import VideoFile

TRACKS, OVERLAY = "tracks.csv", "overlay.mp4"


def still_name(kind: Literal["paths", "sequence"], swing_number: int) -> str:
    """The name of a swing's picture. Swings count from 1."""
    return f"{kind}.jpg" if swing_number == 1 else f"{kind}-{swing_number}.jpg"


def output_names(swings: int) -> list[str]:
    """Every name that a result with so many swings may be written under."""
    stills = [still_name(kind, n) for n in range(1, swings + 1) for kind in ("paths", "sequence")]
    return [RESULT, TRACKS, OVERLAY, *stills]


def write_outputs(
    result: Result, source: Path, folder: Path, stills: bool = True, overlay: bool = False
) -> None:
    """Write those of a result's files that `folder` lacks. `source` is its video, read only for pictures."""
    if not (folder / RESULT).exists():
        write_atomically(folder / RESULT, msgspec.json.encode(result))
    if not (folder / TRACKS).exists():
        write_atomically(folder / TRACKS, tracks_csv(result))
    for number, swing in enumerate(result.swings if stills else [], 1):
        files = folder / still_name("paths", number), folder / still_name("sequence", number)
        if not all(file.exists() for file in files):
            with VideoFile(source, result.video.rotate) as video:
                for file, data in zip(files, draw_stills(video, swing), strict=True):
                    write_atomically(file, data)
    if overlay and result.swings and not (folder / OVERLAY).exists():
        with VideoFile(source, result.video.rotate) as video:
            write_overlay(folder / OVERLAY, video, result)
