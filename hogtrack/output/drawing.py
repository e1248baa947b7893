"""How a swing's paths, club and skeleton look."""

import math
from collections.abc import Iterator
from itertools import groupby, pairwise

import numpy as np

from hogtrack.arrays import Floats
from hogtrack.output.arcs import Arc, Part, arcs_of
from hogtrack.output.canvas import INK, WHITE, Canvas, Colour
from hogtrack.output.phases import phases_of
from hogtrack.result import Frame, Swing

# Blue and orange stand out on grass, and stay apart in every common colour blindness.
PHASE_COLOURS: dict[str, Colour] = {
    "Backswing": (255, 200, 50),
    "Downswing": (20, 130, 255),
    "Follow-through": (235, 235, 235),
}

_PATH_WIDTHS: dict[Part, float] = {"hands": 2.5, "club": 5.0}
_FOLLOW_THROUGH_OPACITY = 0.55
_DASH_SAMPLES, _DASH_PERIOD = 4, 9
_BONE_COLOUR: Colour = (170, 255, 190)
BONES = [
    ("left_shoulder", "right_shoulder"),
    ("left_hip", "right_hip"),
    *(
        (f"{side}_{one}", f"{side}_{other}")
        for side in ("left", "right")
        for one, other in pairwise(("wrist", "elbow", "shoulder", "hip", "knee", "ankle"))
    ),
]


class Paths:
    """The paths of a swing's hands and club head, from address to the finish."""

    def __init__(self, swing: Swing) -> None:
        self.phases = phases_of(swing)
        arcs = [(part, arc) for part in _PATH_WIDTHS for arc in arcs_of(swing, part)]
        backswing, downswing, follow_through = zip(PHASE_COLOURS, pairwise(self.phases), strict=True)
        # The downswing matters most, so it is drawn last.
        self.stretches = [
            (phase, part, arc.between(*span))
            for phase, span in (follow_through, backswing, downswing)
            for part, arc in arcs
        ]

    def points(self) -> Floats:
        return np.concatenate([np.empty((0, 2)), *(arc.points for _, _, arc in self.stretches)])

    def draw(self, canvas: Canvas, until: float = math.inf) -> None:
        """Draw the paths as far as they have come at a time. Inferred stretches are dashed."""
        for phase, part, arc in self.stretches:
            lines = list(_lines(arc.between(-math.inf, until)))
            faint = phase == "Follow-through"
            width = _PATH_WIDTHS[part] * (0.7 if faint else 1)
            canvas.lines(lines, INK, width + 3, opacity=0.15 if faint else 0.45)
            canvas.lines(lines, PHASE_COLOURS[phase], width, _FOLLOW_THROUGH_OPACITY if faint else 1)


def _lines(arc: Arc) -> Iterator[Floats]:
    start = 0
    for inferred, run in groupby(arc.inferred[1:].tolist()):
        end = start + len(list(run))
        points = arc.points[start : end + 1]
        if inferred:
            firsts = range(_DASH_PERIOD - _DASH_SAMPLES, len(points), _DASH_PERIOD)
            yield from (points[first : first + _DASH_SAMPLES + 1] for first in firsts)
        else:
            yield points
        start = end


def draw_club(canvas: Canvas, frame: Frame) -> None:
    """Mark the hands and the club head: a disc if seen, a ring if inferred."""
    points = [point for point in (frame.hands, frame.club) if point]
    if len(points) == 2:
        canvas.lines([[(point.x, point.y) for point in points]], WHITE, 2, opacity=0.8)
    for point in points:
        canvas.dot((point.x, point.y), WHITE, 6, filled=point.state == "seen")


def draw_skeleton(canvas: Canvas, frame: Frame) -> None:
    joints = {name: (joint.x, joint.y) for name, joint in frame.joints.items() if joint}
    bones = [(joints[one], joints[other]) for one, other in BONES if one in joints and other in joints]
    canvas.lines(bones, INK, 5, opacity=0.3)
    canvas.lines(bones, _BONE_COLOUR, 2.5, opacity=0.85)
    for point in joints.values():
        canvas.dot(point, _BONE_COLOUR, 3.5)
