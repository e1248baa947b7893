"""A quantity over time, where it is known, and the times at which it passes a level."""

import math
from typing import NamedTuple

import numpy as np

from hogtrack.arrays import Floats
from hogtrack.geometry import Geometry


class Series(NamedTuple):
    """Values at increasing times. Any time that is asked for and is not there comes back as NaN."""

    times: Floats
    values: Floats

    @classmethod
    def of(cls, geometry: Geometry, values: Floats) -> "Series":
        """From a value for each frame, without repeated pictures and unknowns."""
        kept = geometry.fresh & ~np.isnan(values)
        return cls(geometry.times[kept], values[kept])

    @property
    def is_empty(self) -> bool:
        return not len(self.times)

    def between(self, start: float, end: float) -> "Series":
        kept = (self.times >= start) & (self.times <= end)
        return Series(self.times[kept], self.values[kept])

    def negated(self) -> "Series":
        return Series(self.times, -self.values)

    def peak_time(self) -> float:
        return math.nan if self.is_empty else float(self.times[self.values.argmax()])

    def first_rise(self, level: float, longest_gap: float = math.inf) -> float:
        return self._rise(level, 0, longest_gap)

    def last_rise(self, level: float, longest_gap: float = math.inf) -> float:
        return self._rise(level, -1, longest_gap)

    def first_fall(self, level: float, longest_gap: float = math.inf) -> float:
        return self.negated().first_rise(-level, longest_gap)

    def last_fall(self, level: float, longest_gap: float = math.inf) -> float:
        return self.negated().last_rise(-level, longest_gap)

    def _rise(self, level: float, which: int, longest_gap: float) -> float:
        below = self.values < level
        (rises,) = (below[:-1] & ~below[1:]).nonzero()
        if not len(rises):
            return math.nan
        pair = slice(rises[which], rises[which] + 2)
        (before, after), (low, high) = self.times[pair].tolist(), self.values[pair].tolist()
        return (
            before + (after - before) * (level - low) / (high - low)
            if after - before <= longest_gap
            else math.nan
        )
