"""A video, played as a camera would see a bay: empty, then the swing, then a golfer who stands still."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from hogtrack.bench.probe import START
from hogtrack.picture import Picture, Region
from hogtrack.video import VideoFile

EMPTY, TRACKING, STILL = "idle, nobody in view", "tracking", "idle, golfer still"
_RATE = 30
_EMPTY_SECONDS, _STILL_SECONDS, _LONGEST_VIDEO = 2, 4, 30


def play(path: Path, height: int | None) -> Iterator[tuple[tuple[str, float, int, int], bytes]]:
    """Each frame's scene, time, width and height, and its I420 bytes."""
    with VideoFile(path) as video:
        scale = (height or video.height) / video.height
        size = (
            2 * max(round(video.width * video.pixel_aspect * scale / 2), 1),
            2 * round(video.height * scale / 2),
        )
        whole = Region(0, 0, video.width, video.height)
        for number, (picture, time) in enumerate(video.pictures(end=_LONGEST_VIDEO)):
            if not number:
                scenery = _as_i420(picture, Region(0, 0, video.width, video.height / 8), size)
                yield (START, 0, *size), scenery
                for tick in range(-_EMPTY_SECONDS * _RATE, 0):
                    yield (EMPTY, tick / _RATE, *size), scenery
            frame = _as_i420(picture, whole, size)
            yield (TRACKING, time, *size), frame
    for tick in range(1, _STILL_SECONDS * _RATE):
        yield (STILL, time + tick / _RATE, *size), frame


def _as_i420(picture: Picture, region: Region, size: tuple[int, int]) -> bytes:
    width, height = size
    planes = picture.luma(region, (height, width)), *picture.chroma(region, (height // 2, width // 2))
    return np.concatenate([plane.ravel() for plane in planes]).tobytes()
