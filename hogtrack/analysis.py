"""The analysis of a video file: decode it once and feed the Tracker."""

import math
from collections.abc import Callable
from contextlib import nullcontext
from os import PathLike
from pathlib import Path

from msgspec.structs import replace

from hogtrack.errors import HogtrackError
from hogtrack.labels import Fix, fix_file, read_labels
from hogtrack.options import Options
from hogtrack.pose.keypoints import keypoint_file, read_keypoints
from hogtrack.read_ahead import reading_ahead
from hogtrack.result import Result, Swing, Video
from hogtrack.tracker import Tracker
from hogtrack.video import VideoFile

_NO_GOLFER = "no golfer found: the whole body must be in view; if the picture lies on its side, use --rotate"
_NO_SWING = "a golfer was found, but no swing: the whole body must be in view, and upright (see --rotate)"


def analyze(
    path: str | PathLike[str],
    options: Options | None = None,
    *,
    rotate: int = 0,
    start: float = 0.0,
    end: float | None = None,
    fix: str | PathLike[str] | None = None,
    progress: Callable[[float], None] | None = None,
    read_ahead: bool = True,
) -> Result:
    """Find and track every swing of a video.

    `rotate` turns the picture clockwise by 90, 180 or 270 degrees. `start` and `end` are in seconds, and
    frames keep the numbers they have in the whole video. `fix` is a fix file, by default the
    `<stem>.fix.json` beside the video if there is one. `progress` is called with the share done so far.
    With `read_ahead`, a second thread decodes the next frame while this one is analysed.
    Raises HogtrackError for a file that cannot be read.
    """
    stop = math.inf if end is None else end
    with VideoFile(path, rotate) as video:
        fixes = _read_fixes(fix_file(video.path, Path(fix) if fix else None), video)
        if options and options.keypoints:
            keypoints = keypoint_file(video.path, Path(options.keypoints))
            read_keypoints(keypoints)  # a bad file fails now, not at the first swing
            options = replace(options, keypoints=keypoints)
        first_frame = video.count_frames(before=start)
        tracker = Tracker(options, fixes=fixes, first_frame=first_frame, live=False)
        length = min(stop, video.duration or math.inf) - start
        swings, pushed = [], 0
        with (reading_ahead if read_ahead else nullcontext)(video.pictures(start, stop)) as pictures:
            for picture, time in pictures:
                pushed += 1
                if swing := tracker.push(picture, time).swing:
                    swings.append(swing)
                if progress and length > 0:
                    progress(min((time - start) / length, 1.0))
        if not pushed:
            raise HogtrackError(
                f"{video.path}: no frames from {start:g} s to {f'{end:g} s' if end else 'the end'}"
            )
        swings += tracker.flush()
        return Result(
            video=Video(
                video.width,
                video.height,
                frames=first_frame + pushed if end is None else video.count_frames(),
                path=str(video.path.absolute()).encode(errors="replace").decode(),  # JSON holds only UTF-8
                captured=video.captured,
                rotation=video.orientation.rotation,
                rotate=rotate,
                start=start,
                end=end,
            ),
            swings=swings,
            reason=None if swings else _NO_SWING if tracker.saw_golfer else _NO_GOLFER,
            warnings=video.warnings + _unused_fixes(fixes, swings),
        )


def _read_fixes(file: Path | None, video: VideoFile) -> dict[int, Fix]:
    if file is None:
        return {}
    labels = read_labels(file)
    if (labels.width or video.width, labels.height or video.height) != (video.width, video.height):
        raise HogtrackError(
            f"{file}: made for a picture of {labels.width}x{labels.height}, not {video.width}x{video.height}"
        )
    for number, fix in labels.points.items():
        for mark in (fix.hands, fix.club):
            if isinstance(mark, tuple) and not (0 <= mark[0] <= video.width and 0 <= mark[1] <= video.height):
                raise HogtrackError(
                    f"{file}: frame {number}: {list(mark)} is outside the picture;"
                    ' write "out" for such a point'
                )
    return labels.points


def _unused_fixes(fixes: dict[int, Fix], swings: list[Swing]) -> list[str]:
    unused = sorted(fixes.keys() - {frame.frame for swing in swings for frame in swing.frames})
    return (
        [f"fixes outside every swing were not used: frames {', '.join(map(str, unused))}"] if unused else []
    )
