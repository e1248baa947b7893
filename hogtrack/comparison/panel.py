"""One side of the comparison video: a golfer at a fixed size and place, filmed or drawn as a figure."""

from collections.abc import Sequence
from itertools import repeat

import numpy as np

from hogtrack.arrays import Bytes
from hogtrack.geometry import CANONICAL_JOINTS, MIDPOINTS, Geometry
from hogtrack.output.canvas import INK, WHITE, Canvas, Colour, badge
from hogtrack.output.drawing import Paths, draw_club, draw_skeleton
from hogtrack.output.framing import pictures_of
from hogtrack.picture import Region
from hogtrack.video import VideoFile

PANEL_SIZE = 640, 640
MARK_COLOUR: Colour = (60, 225, 255)
MARKABLE = {"hands", "club", *CANONICAL_JOINTS, *MIDPOINTS}
_CORNERS = -0.88 + 1.6j, 0.88 - 0.16j  # in golfer heights; they have the panel's shape
_FLESH: Colour = (104, 92, 82)
# The figure's parts: points to join, and a width in golfer heights.
_LIMBS = [
    (("head", "head"), 0.115),
    (("head", "neck"), 0.045),
    (("neck", "pelvis"), 0.09),
    (("lead_hip", "lead_shoulder", "trail_shoulder", "trail_hip", "lead_hip"), 0.07),
    *(((f"{side}_hip", f"{side}_knee", f"{side}_ankle"), 0.065) for side in ("lead", "trail")),
    *(((f"{side}_shoulder", f"{side}_elbow", f"{side}_wrist"), 0.045) for side in ("lead", "trail")),
]


class Panel:
    """Gives a picture for each of `times` in turn, from the frame nearest to it."""

    def __init__(
        self, swing: Geometry, times: Sequence[float], footage: VideoFile | None, title: str, mirrored: bool
    ) -> None:
        self._swing, self._footage, self._mirrored = swing, footage, mirrored
        self._title = f"{title} (mirrored)" if mirrored else title
        self._paths = Paths(swing.swing)
        corners = swing.to_pixels(_CORNERS)
        self._region = Region(*corners.min(axis=0).tolist(), *np.ptp(corners, axis=0).tolist())
        places = np.abs(np.subtract.outer(times, swing.times)).argmin(axis=1).tolist()
        pictures = pictures_of(footage, [swing.swing.frames[p] for p in places]) if footage else repeat(None)
        self._shots = zip(places, pictures, strict=False)

    def next_image(self, marks: Sequence[str]) -> Bytes:
        """The next picture, with a ring about each of the points named in `marks`."""
        place, picture = next(self._shots)
        frame = self._swing.swing.frames[place]
        if picture and self._footage:
            canvas = Canvas(picture, self._footage.bgr_matrix, self._region, PANEL_SIZE)
            self._blank_outside(canvas.image, picture.width, picture.height)
        else:
            canvas = Canvas.blank(self._region, PANEL_SIZE)
            self._draw_figure(canvas, place)
        draw_skeleton(canvas, frame)
        self._paths.draw(canvas, until=frame.time)
        draw_club(canvas, frame)
        for name in MARKABLE.intersection(marks):
            if np.isfinite(point := self._swing[name][place]):
                canvas.dot(self._swing.to_pixels(point), MARK_COLOUR, 30, filled=False)
                canvas.dot(self._swing.to_pixels(point), MARK_COLOUR, 6)
        image = canvas.image[:, ::-1].copy() if self._mirrored else canvas.image
        badge(image, self._title, WHITE)
        return image

    def _draw_figure(self, canvas: Canvas, place: int) -> None:
        units_per_height = PANEL_SIZE[1] / (_CORNERS[0] - _CORNERS[1]).imag / canvas.unit
        for names, width in _LIMBS:
            points = np.array([self._swing[name][place] for name in names])
            if np.isfinite(points).all():
                canvas.lines([self._swing.to_pixels(points)], _FLESH, width * units_per_height)

    def _blank_outside(self, image: Bytes, width: int, height: int) -> None:
        """Past the picture's edges, a Canvas shows streaks."""
        x, y, across, down = self._region
        columns, rows = np.linspace(x, x + across, PANEL_SIZE[0]), np.linspace(y, y + down, PANEL_SIZE[1])
        image[:, (columns < 0) | (columns > width)] = INK
        image[(rows < 0) | (rows > height)] = INK
