"""Which part of a video shows a swing, and the pictures of its frames."""

import math
from collections.abc import Iterator, Sequence
from os import PathLike

import numpy as np

from hogtrack.errors import HogtrackError
from hogtrack.output.drawing import Paths
from hogtrack.picture import Picture, Region
from hogtrack.result import Frame, Swing, Video
from hogtrack.video import VideoFile

_MARGIN = 0.1  # golfer heights around the swing


def framing(swing: Swing, paths: Paths, picture_size: tuple[int, int]) -> Region:
    """The golfer and the paths, with a margin, inside the picture."""
    x, y, width, height = swing.body
    # Room for the arms and the club, even if they were not found.
    middle, reach = x + width / 2, 0.4 * swing.golfer_height
    points = np.vstack([paths.points(), (middle - reach, y - reach / 4), (middle + reach, y + height)])
    margin, limit = _MARGIN * swing.golfer_height, np.array(picture_size)
    low = (points.min(axis=0) - margin).clip(0, limit - 1)
    high = (points.max(axis=0) + margin).clip(low + 1, limit)
    return Region(*low.tolist(), *(high - low).tolist())


def fitted_size(region: Region, pixel_aspect: float, longer_side: float) -> tuple[int, int]:
    """The width and height at which a region has square pixels."""
    width, height = region.width * pixel_aspect, region.height
    scale = longer_side / max(width, height)
    return max(1, round(width * scale)), max(1, round(height * scale))


def open_footage(known: Video, source: str | PathLike[str] | None) -> VideoFile:
    """Open the video of a result again. Raises HogtrackError if it is gone, or is now another."""
    if source is None:
        raise HogtrackError("the result does not name its video")
    footage = VideoFile(source, known.rotate)
    dates = {footage.captured, known.captured} - {None}  # a copy may have lost its tags
    if len(dates) > 1 or (footage.width, footage.height) != (known.width, known.height):
        footage.close()
        raise HogtrackError(f"{source}: no longer the video that was tracked")
    return footage


def pictures_of(video: VideoFile, frames: Sequence[Frame]) -> Iterator[Picture]:
    """The picture of each of these frames, which are in order of time."""
    pictures = video.pictures(frames[0].time)
    time = -math.inf
    for frame in frames:
        while time < frame.time - 1e-3:
            try:
                picture, time = next(pictures)
            except StopIteration:
                raise HogtrackError(f"{video.path}: frame {frame.frame} can no longer be read") from None
        yield picture
