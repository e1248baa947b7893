"""One side of the comparison video: a golfer at a fixed size and place, filmed or drawn as a figure."""

from collections.abc import Sequence
from itertools import repeat
from typing import TypeVar

import numpy as np
from msgspec.structs import replace

from hogtrack.arrays import Bytes
from hogtrack.geometry import CANONICAL_JOINTS, MIDPOINTS, Geometry
from hogtrack.output.canvas import INK, WHITE, Canvas, Colour, badge
from hogtrack.output.drawing import Paths, draw_club, draw_skeleton
from hogtrack.output.framing import pictures_of
from hogtrack.picture import Region
from hogtrack.result import Frame, Joint, Point
from hogtrack.video import VideoFile

Mark = TypeVar("Mark", Point, Joint)

PANEL_SIZE = 640, 640
MARK_COLOUR: Colour = (60, 225, 255)
_POINTS = ("hands", "club", *CANONICAL_JOINTS, *MIDPOINTS)
_CORNERS = -0.88 + 1.6j, 0.88 - 0.16j  # in golfer heights; they have the panel's shape
_UNITS_IN_HEIGHT = 1000 / (_CORNERS[0] - _CORNERS[1]).imag
_FLESH: Colour = (104, 92, 82)
# The figure's parts: points to join, and a width in golfer heights.
_LIMBS = [
    (("head", "head"), 0.115),
    (("head", "neck"), 0.045),
    (("neck", "pelvis"), 0.13),
    (("lead_hip", "lead_shoulder", "trail_shoulder", "trail_hip", "lead_hip"), 0.07),
    *(((f"{side}_hip", f"{side}_knee", f"{side}_ankle"), 0.065) for side in ("lead", "trail")),
    *(((f"{side}_shoulder", f"{side}_elbow", f"{side}_wrist"), 0.045) for side in ("lead", "trail")),
]


class Panel:
    """Gives a picture for each of `times` in turn: the nearest frame, or a figure at that very time."""

    def __init__(
        self, swing: Geometry, times: Sequence[float], footage: VideoFile | None, title: str, mirrored: bool
    ) -> None:
        self._swing, self._footage, self._mirrored = swing, footage, mirrored
        self._title = f"{title} (mirrored)" if mirrored else title
        self._paths = Paths(swing.swing)
        corners = swing.to_pixels(_CORNERS)
        self._region = Region(*corners.min(axis=0).tolist(), *np.ptp(corners, axis=0).tolist())
        frames = [
            swing.swing.frames[place] for place in np.abs(np.subtract.outer(times, swing.times)).argmin(1)
        ]
        self._shots = zip(
            times, frames, pictures_of(footage, frames) if footage else repeat(None), strict=False
        )

    def next_image(self, marks: Sequence[str]) -> Bytes:
        """The next picture, with a ring about each of the points named in `marks`."""
        time, frame, picture = next(self._shots)
        if picture and self._footage:
            canvas = Canvas(picture, self._footage.bgr_matrix, self._region, PANEL_SIZE)
            self._blank_outside(canvas.image, picture.width, picture.height)
            points = self._points_at(frame.time)
        else:
            canvas, points = Canvas.blank(self._region, PANEL_SIZE), self._points_at(time)
            frame = self._moved(frame, time, points)
            for names, width in _LIMBS:
                if points.keys() >= set(names):
                    canvas.lines([[points[name] for name in names]], _FLESH, width * _UNITS_IN_HEIGHT)
        draw_skeleton(canvas, frame)
        self._paths.draw(canvas, until=frame.time)
        draw_club(canvas, frame)
        canvas.unit *= 3  # for a bold ring
        for name in sorted(points.keys() & marks):
            canvas.dot(points[name], MARK_COLOUR, 11, filled=False)
        image = canvas.image[:, ::-1].copy() if self._mirrored else canvas.image
        badge(image, self._title, WHITE)
        return image

    def _points_at(self, time: float) -> dict[str, list[float]]:
        """The pixels of the points that are known."""
        found = {name: self._swing.point_at(name, time) for name in _POINTS}
        return {name: self._swing.to_pixels(at).tolist() for name, at in found.items() if np.isfinite(at)}

    def _moved(self, frame: Frame, time: float, points: dict[str, list[float]]) -> Frame:
        """The frame with its points at `time`, as a club covers a quarter turn from one frame to the next."""

        def moved(name: str, point: Mark | None) -> Mark | None:
            return replace(point, x=points[name][0], y=points[name][1]) if point and name in points else point

        own_names = {self._swing.own_name(name): name for name in CANONICAL_JOINTS}
        joints = {own: moved(name, frame.joints.get(own)) for own, name in own_names.items()}
        return Frame(frame.frame, time, moved("hands", frame.hands), moved("club", frame.club), joints)

    def _blank_outside(self, image: Bytes, width: int, height: int) -> None:
        """Past the picture's edges, a Canvas shows streaks."""
        x, y, across, down = self._region
        columns, rows = np.linspace(x, x + across, PANEL_SIZE[0]), np.linspace(y, y + down, PANEL_SIZE[1])
        image[:, (columns < 0) | (columns > width)] = INK
        image[(rows < 0) | (rows > height)] = INK
