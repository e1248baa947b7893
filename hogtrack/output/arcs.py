"""Smooth curves through the tracked points, however far they move between frames."""

from collections.abc import Iterator
from itertools import groupby
from typing import Literal, NamedTuple

import numpy as np

from hogtrack.arrays import Flags, Floats, Ints
from hogtrack.result import Frame, Swing

Part = Literal["hands", "club"]

# In golfer heights. Shorter moves are jitter or a repeated frame, and would put kinks in the curve.
_SHORTEST_MOVE = {"hands": 0.03, "club": 0.06}
_SAMPLE_SPACING = 0.005
# The apparent club lengths between which its angle comes to be trusted.
_FORESHORTENED = {"face-on": (0.15, 0.35), "other": (0.25, 0.5), "down-the-line": (0.4, 0.7)}


class Arc(NamedTuple):
    """Closely spaced points in the picture's pixels, each with its time and whether it was inferred."""

    points: Floats
    times: Floats
    inferred: Flags

    def between(self, start: float, end: float) -> "Arc":
        """The part from `start` to `end`, with the point before it, so that neighbouring parts join."""
        first, last = np.searchsorted(self.times, [start, end], side="right")
        part = slice(max(first - 1, 0), last)
        return Arc(self.points[part], self.times[part], self.inferred[part])


def arcs_of(swing: Swing, part: Part) -> Iterator[Arc]:
    """One arc for each unbroken run of frames that have the point."""
    for present, run in groupby(swing.frames, lambda frame: getattr(frame, part) is not None):
        frames = list(run)
        if present and len(frames) > 1:
            yield _arc(swing, part, frames)


def _arc(swing: Swing, part: Part, frames: list[Frame]) -> Arc:
    square = np.array([swing.pixel_aspect, 1.0])
    tracked = [getattr(frame, part) for frame in frames]
    times = np.array([frame.time for frame in frames])
    points = np.array([(point.x, point.y) for point in tracked]) * square
    events = {event.frame for event in swing.events.values() if event}
    at_event = [frame.frame in events for frame in frames]
    knots = _knots(points, at_event, _SHORTEST_MOVE[part] * swing.golfer_height)
    moves = np.linalg.norm(np.diff(points[knots], axis=0), axis=1) / swing.golfer_height
    # Spacing the knots by the root of the distance (centripetal Catmull-Rom) rules out loops at the top.
    knot_places = np.concatenate([[0], np.cumsum(np.sqrt(moves + 1e-9))])
    samples_up_to = np.concatenate([[0], np.cumsum(np.ceil(moves / _SAMPLE_SPACING + 1e-9))])
    places = np.interp(np.arange(samples_up_to[-1] + 1), samples_up_to, knot_places)
    curve = _spline(knot_places, points[knots], places)
    if part == "club":
        hands = _hands_at(swing, times[knots]) * square
        # A club that points at the camera crosses the hands instead of circling them, so a step that starts
        # or ends foreshortened keeps to the plain curve.
        lengths = np.linalg.norm(points[knots] - hands, axis=1) / swing.golfer_height
        trust = np.interp(np.minimum(lengths[:-1], lengths[1:]), _FORESHORTENED[swing.view], [0, 1])
        swung = _about_pivot(knot_places, points[knots], hands, places)
        curve += trust[_step_of(knot_places, places), None] * (swung - curve)
    sample_times = np.interp(places, knot_places, times[knots])
    inferred = np.interp(sample_times, times, [point.state == "inferred" for point in tracked]) > 0.25
    return Arc(curve / square, sample_times, inferred)


def _knots(points: Floats, at_event: list[bool], shortest: float) -> list[int]:
    """The points that the curve goes through: the ends, the events, and others at least `shortest` apart."""
    pinned = [True, *at_event[1:-1], True]
    knots = [0]
    for index in range(1, len(points)):
        if np.linalg.norm(points[index] - points[knots[-1]]) >= shortest:
            knots.append(index)
        elif pinned[index]:
            if not pinned[knots[-1]]:
                knots.pop()
            knots.append(index)
    return knots


def _hands_at(swing: Swing, times: Floats) -> Floats:
    x, y, width, height = swing.body
    known = [(frame.time, frame.hands.x, frame.hands.y) for frame in swing.frames if frame.hands]
    known_times, *coordinates = np.array(known or [(0, x + width / 2, y + height / 2)]).T
    return np.column_stack([np.interp(times, known_times, values) for values in coordinates])


def _about_pivot(knot_places: Floats, points: Floats, pivots: Floats, places: Floats) -> Floats:
    """Interpolate the pivot, and the angle and length of the line to the point."""
    across, down = (points - pivots).T
    polar = np.column_stack([pivots, np.unwrap(np.arctan2(down, across)), np.hypot(across, down)])
    x, y, angle, length = _spline(knot_places, polar, places).T
    return np.column_stack([x + length * np.cos(angle), y + length * np.sin(angle)])


def _spline(knot_places: Floats, values: Floats, places: Floats) -> Floats:
    """Cubic Hermite interpolation of each column, with slopes from the neighbouring knots."""
    slopes = np.gradient(values, knot_places, axis=0)
    left = _step_of(knot_places, places)
    span = np.diff(knot_places)[left, None]
    t = (places - knot_places[left])[:, None] / span
    blend = t * t * (3 - 2 * t)
    bend = t * (1 - t) * span * ((1 - t) * slopes[left] - t * slopes[left + 1])
    return (1 - blend) * values[left] + blend * values[left + 1] + bend


def _step_of(knot_places: Floats, places: Floats) -> Ints:
    """The index of the knot before each place."""
    return np.searchsorted(knot_places, places, side="right").clip(1, len(knot_places) - 1) - 1
