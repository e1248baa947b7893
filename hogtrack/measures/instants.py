"""When each event happened, between frames, and how surely."""

import math

import numpy as np

from hogtrack.events import rules
from hogtrack.geometry import Geometry
from hogtrack.measures.sheet import Estimate, WithheldError
from hogtrack.result import EVENTS, EventName

# An event's own time is good to a share of the time between pictures, and a share of the downswing.
_EVENT_ERROR = 0.5, 0.04
_ADDRESS_ERROR = 0.5, 0.1  # the takeaway starts gently
_REFINED_ERROR = 0.2, 0.03
_AT_REST = 0.04  # golfer heights, in a quarter of a downswing
_ARM_EVENTS: tuple[EventName, ...] = ("mid_backswing", "mid_downswing")
_CLUB_LEEWAY = 0.3, 0.02
_FURTHEST = 1.0, 0.12  # a rule that puts the event further off than this was misled by a wrong point


class Instants(dict[EventName, Estimate]):
    """Times in the video's seconds. Asking for an event that is not there withholds the measure."""

    def __missing__(self, event: EventName) -> Estimate:
        raise WithheldError(f"no {event.replace('_', '-')} was found")


def time_instants(geometry: Geometry) -> Instants:
    """Address stands for the start of the takeaway. Where a rule on the tracks is finer, it counts."""
    times = {name: time for name in EVENTS if not math.isnan(time := geometry.time_of(name))}
    if len(geometry.times) < 2:
        return Instants()
    address, top, impact = (times.get(name, math.nan) for name in ("address", "top", "impact"))
    down = impact - top if impact > top else 0.0
    step = picture_step(geometry, top - down, impact + down / 2)

    def span(shares: tuple[float, float]) -> float:
        return math.hypot(shares[0] * step, shares[1] * down)

    def refined(time: float, *rules: float) -> Estimate:
        near = [found for found in rules if abs(found - time) <= span(_FURTHEST)]
        if not near:
            return Estimate(time, span(_EVENT_ERROR))
        mean = sum(near) / len(near)
        # The event's own time, being found otherwise, shows when the tracks' shape is not the usual one.
        return Estimate(mean, math.hypot(span(_REFINED_ERROR), (mean - time) / 2))

    instants = Instants({name: Estimate(time, span(_EVENT_ERROR)) for name, time in times.items()})
    if _starts_moving(geometry, address, step, down):
        del instants["address"]
    elif "address" in times:
        takeaway = address + step / 2  # address is the last still frame, so it came before the next
        # Neither is the surer, so the club's own start is given half the say.
        shift = np.nan_to_num(rules.takeaway_by_club(geometry, address, top) - takeaway) / 2
        instants["address"] = Estimate(takeaway + shift, math.hypot(span(_ADDRESS_ERROR), shift))
    if down:
        levels = rules.arm_level(geometry, geometry.times[0], top, impact)
        for name, level in zip(_ARM_EVENTS, levels, strict=True):
            if name in times:
                instants[name] = refined(times[name], level)
        instants["top"] = refined(top, _turn(geometry, top, impact, span(_CLUB_LEEWAY)))
        instants["impact"] = refined(
            impact,
            rules.impact_by_hands(geometry, top, impact),
            rules.impact_by_club(geometry, address, top, impact),
        )
    return instants


def _turn(geometry: Geometry, top: float, impact: float, leeway: float) -> float:
    """The club's turn defines the top, but a club that loops there is kept near the event and the hands."""
    by_club, by_hands = rules.top_by_club(geometry, top, impact), rules.top_by_hands(geometry, top, impact)
    if math.isnan(by_club):
        return by_hands
    return float(np.clip(by_club, np.fmin(top, by_hands) - leeway, np.fmax(top, by_hands) + leeway))


def _starts_moving(geometry: Geometry, address: float, step: float, down: float) -> bool:
    """Whether the clip opens on a takeaway that is already under way, so that its address is a guess."""
    if not address < geometry.times[0] + step:
        return False
    ends = [address, address + max(down / 4, step)]
    return any(abs(np.diff(geometry.at(geometry[name], ends))[0]) > _AT_REST for name in ("hands", "club"))


def picture_steps(geometry: Geometry, start: float, end: float) -> list[float]:
    """The times between distinct pictures in a stretch of the swing, or else between all its frames."""
    times = geometry.times[geometry.fresh & (geometry.times >= start) & (geometry.times <= end)]
    return np.diff(times if len(times) > 1 else geometry.times).tolist()


def picture_step(geometry: Geometry, start: float, end: float) -> float:
    steps = picture_steps(geometry, start, end)
    return sum(steps) / len(steps)
