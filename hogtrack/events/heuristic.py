"""The event plugin `heuristic`: GolfDB's definitions as rules on the tracks and the pose.

Lengths are in golfer heights and durations in parts of the swing itself, so slow motion changes nothing.
A time that a rule does not find is NaN, and so is every time that depends on it.
"""

import math

import numpy as np

from hogtrack.arrays import Floats
from hogtrack.events import rules
from hogtrack.events.series import Series
from hogtrack.geometry import Geometry
from hogtrack.result import EVENTS, Event, EventName, Swing

# Lengths, in golfer heights.
_FULL_LIFT = 0.2  # hands that rise and fall less than this are playing a chip or a putt
_LOW = 0.1  # above their lowest, the hands may still be at address
_STILL, _RELAXING = 0.02, 0.01  # movement that counts as rest, and the rise in it that ends the finish
_SHAFT_LEVEL = -0.03  # the club head's height over the hands when the shaft looks level
_HANDS_AT_TOE_UP, _HANDS_AT_FOLLOW = 0.1, 0.15  # how far they have risen by then
# Durations, in downswings.
_LATELY = 0.5  # movement is taken over this long
_CREEP = 0.25  # by the time movement shows, it has been going on for this long
_SAME_TOP = 0.3  # a club that turns further from the hands' turn than this was tracked wrongly
_FOLLOW_THROUGH = 1.5  # the least from impact to the finish

_NEAR_TOP = 0.03  # of the hands' whole fall
_LIKE_DIP = 0.75  # of the deepest
_LEAST_CONFIDENCE = 0.1


class HeuristicEvents:
    """Readable geometric rules, with no trained model."""

    def detect(self, swing: Swing, seen: object = None) -> dict[EventName, Event | None]:
        geometry = Geometry(swing)
        events: dict[EventName, Event | None] = dict.fromkeys(EVENTS)
        earliest = 0
        for name, time in _event_times(geometry).items():
            if math.isnan(time):
                continue
            index = int(np.abs(geometry.times - time).argmin())
            if index < earliest < len(swing.frames):  # two events never share a frame
                index, time = earliest, geometry.times[earliest]
            if index >= earliest:
                confidence = max(float(geometry.confidence("hands")[index]), _LEAST_CONFIDENCE)
                events[name] = Event(swing.frames[index].frame, round(float(time), 4), confidence)
                earliest = index + 1
        return events


def _event_times(geometry: Geometry) -> dict[EventName, float]:
    height = Series.of(geometry, geometry["hands"].imag)
    if len(height.times) < 2:
        return {}
    top, bottom = _downswing(geometry, height)
    top = _first_known(rules.top_by_hands(geometry, top, bottom), top)
    if abs((turned := rules.top_by_club(geometry, top, bottom)) - top) < _SAME_TOP * (bottom - top):
        top = turned
    down = bottom - top
    address = _address(geometry, top, down)
    impact = _first_known(
        rules.impact_by_club(geometry, address, top, bottom),
        rules.impact_by_hands(geometry, top, bottom),
        bottom,
    )
    start, end = geometry.times[[0, -1]]
    back, through = (_first_known(address, start), top), (impact - 0.1 * down, impact + 2 * down)
    mid_backswing, mid_downswing = rules.arm_level(geometry, *back, impact)
    return {
        "address": address,
        "toe_up": _shaft_level(geometry, height, *back, _HANDS_AT_TOE_UP, 0.6 * down),
        "mid_backswing": mid_backswing,
        "top": top if top > start else math.nan,
        "mid_downswing": mid_downswing,
        "impact": impact if bottom < end else math.nan,
        "mid_follow_through": _shaft_level(geometry, height, *through, _HANDS_AT_FOLLOW, 0.3 * down),
        "finish": _finish(geometry, impact, down),
    }


def _downswing(geometry: Geometry, height: Series) -> tuple[float, float]:
    """Roughly the top and impact: the ends of the hands' great fall, or of a chip's return to its start."""
    lift = height
    if np.ptp(height.values) < _FULL_LIFT:
        part = "hands" if np.isnan(geometry["club"]).mean() > 0.5 else "club"
        places = geometry[part]
        lift = Series.of(geometry, np.abs(places - places[~np.isnan(places)][0]))
    fallen = np.maximum.accumulate(lift.values) - lift.values
    to_rise = np.maximum.accumulate(lift.values[::-1])[::-1] - lift.values
    # The hands also fall when the finish is relaxed, but do not rise again.
    dips = fallen * (to_rise + _STILL)
    # Of like dips the last is taken, since the head may pass for the hands until the takeaway.
    deep = np.flatnonzero(dips >= _LIKE_DIP * dips.max())[-1]
    since = np.flatnonzero(dips[:deep] < _LIKE_DIP / 2 * dips.max()).max(initial=0)
    bottom = int(since + dips[since : deep + 1].argmax())
    top = np.flatnonzero(fallen[: bottom + 1] <= _NEAR_TOP * fallen[bottom])[-1]
    return float(lift.times[top]), float(lift.times[bottom])


def _movement(geometry: Geometry, down: float) -> Floats:
    """On every frame, how far the hands or the club, whichever is more, have lately moved."""
    earlier = np.maximum(geometry.times - _LATELY * down, geometry.times[0])
    hands, club = (
        np.abs(geometry[name] - geometry.at(geometry[name], earlier)) for name in ("hands", "club")
    )
    return np.fmax(hands, club)


def _address(geometry: Geometry, top: float, down: float) -> float:
    """The end of the last rest, with the hands low, before the backswing."""
    times, height = geometry.times, geometry["hands"].imag
    low = height < np.nanmin(height) + _LOW
    resting = times[(_movement(geometry, down) < _STILL) & low & (times < top - down)]
    return float(max(resting[-1] - _CREEP * down, times[0])) if len(resting) else math.nan


def _shaft_level(
    geometry: Geometry, height: Series, start: float, end: float, hands_lift: float, longest_gap: float
) -> float:
    """When the club head rises past the hands; if it is lost just then, when the hands are at that height."""
    rise = Series.of(geometry, (geometry["club"] - geometry["hands"]).imag).between(start, end)
    height = height.between(start, end)
    opens_past_it = not rise.is_empty and rise.times[0] == geometry.times[0] and rise.values[0] > _SHAFT_LEVEL
    if height.is_empty or opens_past_it:
        return math.nan
    return _first_known(
        rise.first_rise(_SHAFT_LEVEL, longest_gap), height.first_rise(height.values[0] + hands_lift)
    )


def _finish(geometry: Geometry, impact: float, down: float) -> float:
    """The end of the stillest stretch after the follow-through; none if that lasts to the last frame."""
    moving = Series.of(geometry, _movement(geometry, down)).between(impact + _FOLLOW_THROUGH * down, math.inf)
    if moving.is_empty:
        return math.nan
    held = moving.between(moving.negated().peak_time(), math.inf)
    return held.first_rise(held.values[0] + _RELAXING) - _CREEP * down


def _first_known(*times: float) -> float:
    return next((time for time in times if not math.isnan(time)), math.nan)
