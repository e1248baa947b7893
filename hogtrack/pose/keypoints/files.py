"""Finding a video's keypoint file, and reading it once for all its swings."""

from functools import lru_cache
from pathlib import Path

import numpy as np

from hogtrack.errors import HogtrackError, naming
from hogtrack.pose.keypoints.coco import read_coco
from hogtrack.pose.keypoints.landmarks import read_landmarks
from hogtrack.pose.keypoints.people import Keypoints, X

_SUFFIXES = (".json", ".csv", ".tsv")


def keypoint_file(video: Path, given: Path) -> Path:
    """The file given, or if that is a folder, the file in it that has the video's stem."""
    if not given.is_dir():
        return given
    with naming(given):
        found = sorted(f for f in given.iterdir() if f.stem == video.stem and f.suffix.lower() in _SUFFIXES)
    if not found:
        raise HogtrackError(f"{video}: no {video.stem}.json or {video.stem}.csv in {given}")
    if len(found) > 1:
        raise HogtrackError(f"{video}: both {found[0]} and {found[1].name} could be its keypoints; keep one")
    return found[0]


def read_keypoints(path: Path) -> Keypoints:
    """Read a file named .json as COCO keypoints, and any other as a table of landmarks."""
    with naming(path):
        status = path.stat()
    return _read(path, status.st_ino, status.st_size, status.st_mtime_ns)


@lru_cache(maxsize=1)
def _read(path: Path, *version: int) -> Keypoints:
    keypoints = read_coco(path) if path.suffix.lower() == ".json" else read_landmarks(path)
    if np.isnan(keypoints.points[..., X]).all():
        raise HogtrackError(f"{path}: no keypoints of a person in this file")
    return keypoints
