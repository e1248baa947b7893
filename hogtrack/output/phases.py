"""The phases of a swing, from whichever events were found."""

import math
from bisect import bisect_left
from typing import NamedTuple

from hogtrack.result import EVENTS, EventName, Swing

PHASE_NAMES = ("Address", "Backswing", "Downswing", "Follow-through", "Finish")


class Phases(NamedTuple):
    """The times at which one phase gives way to the next: infinite where that is outside the clip."""

    address: float
    top: float
    impact: float
    finish: float

    def name_at(self, time: float) -> str:
        return PHASE_NAMES[bisect_left(self, time)]


def phases_of(swing: Swing) -> Phases:
    times = {name: event.time for name, event in swing.events.items() if event}

    def boundary(name: EventName) -> float:
        if name in times:
            return times[name]
        place = EVENTS.index(name)
        earlier = [times[other] for other in EVENTS[:place] if other in times]
        later = [times[other] for other in EVENTS[place:] if other in times]
        if earlier and later:
            return (earlier[-1] + later[0]) / 2
        return -math.inf if later or name == "address" else math.inf

    return Phases(boundary("address"), boundary("top"), boundary("impact"), boundary("finish"))


def event_title(name: EventName) -> str:
    return name.replace("_", "-").capitalize()
