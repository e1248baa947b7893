"""Reading a quantity at an event, between frames, with the error that brings."""

import math
from bisect import bisect_right
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from hogtrack.arrays import Floats
from hogtrack.geometry import Geometry, wrapped
from hogtrack.measures.instants import Instants
from hogtrack.measures.sheet import Estimate, WithheldError
from hogtrack.result import EventName

DOUBTFUL = 0.5  # confidence; a joint that was filled in has this at most
_ON_FRAME = 0.15  # of a step: an event this near a frame needs no other
_BEND_SHARE = 0.3  # of the change in slope from step to step, which is noise or a curve that frames miss


class Quantity(NamedTuple):
    """A value on every frame, the points it rests on, and its error where it is steady."""

    values: Floats
    points: Sequence[str]
    error: float
    is_direction: bool = False  # in degrees, where 180 and -180 are one


class Sampler:
    def __init__(self, geometry: Geometry, instants: Instants) -> None:
        self.geometry, self._instants = geometry, instants
        self._frames = np.flatnonzero(geometry.fresh)
        self._times: list[float] = geometry.times[self._frames].tolist()

    def at(self, quantity: Quantity, event: EventName) -> Estimate:
        """Raises WithheldError unless the points were seen on the frames on either side of the event."""
        (time, time_error), times = self._instants[event], self._times
        if len(times) < 2:
            raise WithheldError("too few frames show it")
        after = min(max(bisect_right(times, time), 1), len(times) - 1)
        step = times[after] - times[after - 1]
        part = min(max((time - times[after - 1]) / step, 0), 1)
        frames = self._frames.take(range(after - 2, after + 2), mode="clip")
        values: list[float] = quantity.values[frames].tolist()
        for name in quantity.points:
            sure = self.geometry.track(name).confidence[frames].tolist()
            if (sure[1] <= DOUBTFUL and part < 1 - _ON_FRAME) or (sure[2] <= DOUBTFUL and part > _ON_FRAME):
                raise WithheldError(f"not seen at {event.replace('_', '-')}: {name.replace('_', ' ')}")

        changes = [values[index + 1] - values[index] for index in range(3)]
        before, change, beyond = map(wrapped, changes) if quantity.is_direction else changes
        if math.isnan(change):  # the event is on one frame, so the slope comes from that frame's other side
            change = before if part < 0.5 else beyond
        before, beyond = (change if math.isnan(slope) else slope for slope in (before, beyond))
        value = values[1] + part * change if part < 0.5 else values[2] - (1 - part) * change
        value += part * (1 - part) * ((1 - part) * (before - change) + part * (change - beyond)) / 2
        bend = (abs(change - before) + abs(beyond - change)) / 2
        return Estimate(value, math.hypot(quantity.error, change / step * time_error, _BEND_SHARE * bend))
