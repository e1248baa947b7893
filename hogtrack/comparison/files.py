"""comparison.json and its videos. A new comparison replaces the last, and nothing else."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path

import msgspec

from hogtrack.atomic import write_atomically
from hogtrack.comparison.findings import FORMAT, ComparisonFile
from hogtrack.errors import HogtrackError, naming
from hogtrack.library.reference import Reference
from hogtrack.result import read_versioned

COMPARISON = "comparison.json"


def video_name(swing_number: int) -> str:
    return "comparison.mp4" if swing_number == 1 else f"comparison-{swing_number}.mp4"


def write_comparison(
    folder: Path, record: ComparisonFile, swings: Mapping[int, Reference], references: Sequence[Reference]
) -> list[str]:
    """Write the record and the videos that it lists, and give any warnings."""
    earlier = _earlier_videos(folder / COMPARISON)
    for number in set(record.videos) - earlier:
        if os.path.lexists(video := folder / video_name(number)):
            raise HogtrackError(f"{video}: already there, and not from a comparison; choose another --out")
    with naming(folder):
        folder.mkdir(parents=True, exist_ok=True)
        for number in earlier:
            (folder / video_name(number)).unlink(missing_ok=True)
    write_atomically(folder / COMPARISON, msgspec.json.format(msgspec.json.encode(record)))
    warnings = []
    for number in record.videos:
        from hogtrack.comparison.video import write_side_by_side  # which brings in the video library

        comparison = record.swings[number]
        nearest = next(
            r for r in references if (r.name, r.source) == (comparison.reference, comparison.source)
        )
        warnings += write_side_by_side(folder / video_name(number), swings[number], nearest, comparison)
    return warnings


def _earlier_videos(file: Path) -> set[int]:
    if not os.path.lexists(file):
        return set()
    try:
        return set(read_versioned(file, ComparisonFile, FORMAT, "comparison").videos)
    except HogtrackError as error:
        raise HogtrackError(f"{error}; it is left as it is, so choose another --out") from error
