"""Real poses for the comparison tests: the tour swings, as filmed otherwise."""

import copy
from collections.abc import Callable
from pathlib import Path

import msgspec
from hypothesis import settings
from hypothesis import strategies as st

from hogtrack.library.tour import tour_references
from hogtrack.result import Result, Swing, Video

quick = settings(max_examples=15, deadline=None, derandomize=True, database=None)
tour_swings = st.sampled_from(range(len(tour_references()))).map(lambda n: tour_references()[n].swing)


def tour_swing(view: str = "face-on", place: int = 0) -> Swing:
    """A copy that may be changed."""
    return copy.deepcopy([tour.swing for tour in tour_references() if tour.swing.view == view][place])


def refilmed(swing: Swing, scale: float = 1, mirrored: bool = False, clock: Callable = float) -> Swing:
    swing, across = copy.deepcopy(swing), -scale if mirrored else scale
    for frame in swing.frames:
        frame.time = clock(frame.time)
        for point in filter(None, (frame.hands, frame.club, *frame.joints.values())):
            point.x, point.y = point.x * across + 50, point.y * scale
        if mirrored:
            frame.joints = {_other_side(name): joint for name, joint in frame.joints.items()}
    for event in filter(None, swing.events.values()):
        event.time = clock(event.time)
    x, y, width, height = swing.body
    swing.body = min(x * across, (x + width) * across) + 50, y * scale, width * scale, height * scale
    swing.golfer_height *= scale
    swing.handedness = _other_side(swing.handedness) if mirrored else swing.handedness
    return swing


def _other_side(name: str) -> str:
    return name.replace("left", "right") if "left" in name else name.replace("right", "left")


def saved(folder: Path, *swings: Swing) -> Path:
    """A result folder whose video is gone."""
    folder.mkdir()
    result = Result(video=Video(640, 480, 99, path=str(folder / "gone.mp4")), swings=list(swings))
    (folder / "result.json").write_bytes(msgspec.json.encode(result))
    return folder
