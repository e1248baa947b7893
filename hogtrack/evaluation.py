"""How well results agree with labels. docs/commands.md defines each figure."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from hogtrack.labels import Labels, Position
from hogtrack.result import RESULT, Frame, Joint, Point, Result, Swing, load

POINT_TOLERANCE = 0.05  # of the golfer's height
_SOFT_EVENTS = ("address", "finish")

Check = tuple[str, bool]  # a figure's name, and whether this case counts as a hit
Box = tuple[float, float, float, float]


@dataclass
class Figure:
    hits: int = 0
    cases: int = 0

    @property
    def percent(self) -> float:
        return 100 * self.hits / self.cases


def evaluate(pairs: Iterable[tuple[Result | None, Labels]]) -> dict[str, Figure]:
    """Each figure, by name, over results and their labels. A missing result misses everything."""
    figures: defaultdict[str, Figure] = defaultdict(Figure)
    for result, labels in pairs:
        for name, hit in _checks(result.swings if result else [], labels):
            figures[name].hits += hit
            figures[name].cases += 1
    return dict(sorted(figures.items()))


def result_for(labels: Labels, results: Path) -> Result | None:
    """The labelled clip's result in a folder that `hogtrack track` wrote, if it is there."""
    file = results / labels.clip / RESULT
    return load(file) if file.exists() else None


def _checks(swings: list[Swing], labels: Labels) -> Iterator[Check]:
    swing = _matching_swing(swings, labels)
    yield "swing_found", swing is not None
    yield "no_extra_swing", len(swings) < 2
    if labels.body:
        yield "body", swing is not None and _intersection_over_union(swing.body, labels.body) >= 0.5
    if labels.view not in (None, "other"):
        yield "view", swing is not None and swing.view == labels.view
    if labels.handedness:
        yield "handedness", swing is not None and swing.handedness == labels.handedness
    yield from _event_checks(swing, labels)
    yield from _point_checks(swing, labels)


def _matching_swing(swings: list[Swing], labels: Labels) -> Swing | None:
    """The swing with most of the labelled stretch, if it has over half of it."""
    marked = [frame for frame in labels.events.values() if frame is not None] or list(labels.points)
    if not marked or not swings:
        return None
    stretch = range(min(marked), max(marked) + 1)
    shared = [sum(frame.frame in stretch for frame in swing.frames) for swing in swings]
    return swings[shared.index(max(shared))] if max(shared) > (len(stretch) - 1) / 2 else None


def _intersection_over_union(one: Box, other: Box) -> float:
    shared = math.prod(
        max(min(one[axis] + one[axis + 2], other[axis] + other[axis + 2]) - max(one[axis], other[axis]), 0)
        for axis in (0, 1)
    )
    return shared and shared / (one[2] * one[3] + other[2] * other[3] - shared)


def _event_checks(swing: Swing | None, labels: Labels) -> Iterator[Check]:
    impact = labels.events.get("impact")
    if impact is None:
        return
    # GolfDB's tolerance: one frame of a real-time swing at 30 fps, and more in slow motion.
    slack = max(round((impact - (labels.events.get("address") or 0)) / 30), 1)
    for name, true_frame in labels.events.items():
        event = swing.events.get(name) if swing else None
        is_soft = name in _SOFT_EVENTS
        if true_frame is not None:
            on_time = event is not None and abs(event.frame - true_frame) <= slack
            for figure in (f"event_{name}", "pce8", *(() if is_soft else ("pce6",))):
                yield figure, on_time
        elif not is_soft:
            yield "events_absent", event is None


def _point_checks(swing: Swing | None, labels: Labels) -> Iterator[Check]:
    # A fix file gives no height, so the tracker's own estimate stands in.
    radius = POINT_TOLERANCE * (labels.golfer_height or (swing.golfer_height if swing else 0))
    frames = {frame.frame: frame for frame in swing.frames} if swing else {}
    for number, truth in labels.points.items():
        frame = frames.get(number) or Frame(number, 0.0)
        for part, point, mark in (("hands", frame.hands, truth.hands), ("club", frame.club, truth.club)):
            seen = point is not None and point.state == "seen"
            if isinstance(mark, tuple):
                right = _within(radius, point, mark)
                yield f"{part}_recall", right
                yield f"{part}_seen", right and seen
                if labels.events:
                    yield f"{part}_recall_{_phase(number, labels)}", right
                if seen:
                    yield f"{part}_precision", right
            elif mark == "out":
                yield f"{part}_absent", point is None
                if seen:
                    yield f"{part}_precision", False
        for name, position in truth.joints.items():
            right = _within(radius, frame.joints.get(name), position)
            yield "joints", right
            if "elbow" in name or "wrist" in name:
                yield "joints_arms", right


def _within(radius: float, point: Point | Joint | None, position: Position) -> bool:
    return point is not None and math.hypot(point.x - position[0], point.y - position[1]) <= radius


def _phase(frame: int, labels: Labels) -> str:
    if frame <= (labels.events.get("top") or 0):
        return "backswing"
    return "follow_through" if frame > (labels.events.get("impact") or math.inf) else "downswing"
