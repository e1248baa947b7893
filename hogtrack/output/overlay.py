"""The overlay video: the footage with growing paths, the skeleton and the name of the phase."""

import math
from collections.abc import Iterator
from pathlib import Path

from hogtrack.arrays import Bytes
from hogtrack.output.canvas import WHITE, Canvas, badge
from hogtrack.output.drawing import PHASE_COLOURS, Paths, draw_club, draw_skeleton
from hogtrack.picture import Region
from hogtrack.result import Result
from hogtrack.video import VideoFile, write_video

# Small footage is enlarged to keep lines and text sharp, and 4K reduced so that any browser plays it.
_LONGER_SIDE_RANGE = 720, 1920


def write_overlay(path: Path, video: VideoFile, result: Result) -> None:
    """Write the analysed stretch of the video, upright, with square pixels and its own timing."""
    width, height = video.width * video.pixel_aspect, video.height
    smallest, largest = _LONGER_SIDE_RANGE
    scale = min(max(width, height, smallest), largest) / max(width, height)
    size = 2 * math.ceil(round(width * scale) / 2), 2 * math.ceil(round(height * scale) / 2)
    write_video(path, _images(video, result, size), size, video.nominal_rate)


def _images(video: VideoFile, result: Result, size: tuple[int, int]) -> Iterator[tuple[Bytes, float]]:
    start, end = result.video.start, result.video.end or math.inf
    whole = Region(0, 0, video.width, video.height)
    tracked = {frame.frame: (swing, frame) for swing in result.swings for frame in swing.frames}
    drawn_swing = None
    first_time = None
    for number, (picture, time) in enumerate(video.pictures(start, end), video.count_frames(before=start)):
        canvas = Canvas(picture, video.bgr_matrix, whole, size)
        if number in tracked:
            swing, frame = tracked[number]
            if swing is not drawn_swing:
                drawn_swing, paths = swing, Paths(swing)
            canvas.unit = min(canvas.unit, swing.golfer_height * size[1] / video.height / 450)
            draw_skeleton(canvas, frame)
            paths.draw(canvas, until=frame.time)
            draw_club(canvas, frame)
            if any(swing.events.values()):
                phase = paths.phases.name_at(frame.time)
                badge(canvas.image, phase, PHASE_COLOURS.get(phase, WHITE))
        first_time = time if first_time is None else first_time
        yield canvas.image, time - first_time
