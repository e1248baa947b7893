"""A chart's scale. Places along it are percentages, so a chart takes any size without a script."""

import math
from typing import Any, NamedTuple

import numpy as np

from hogtrack.arrays import Floats


class Axis(NamedTuple):
    low: float
    high: float
    step: float = math.inf  # between ticks

    def across(self, values: Any) -> Any:
        """Percent from the left."""
        return np.round(100 * (values - self.low) / ((self.high - self.low) or 1), 2)

    def down(self, values: Any) -> Any:
        """Percent from the top."""
        return np.round(100 - self.across(values), 2)

    @property
    def ticks(self) -> list[float]:
        multiples = range(math.ceil(self.low / self.step), math.floor(self.high / self.step) + 1)
        return [round(multiple * self.step, 9) for multiple in multiples]


def axis_for(values: Floats | list[float], least_span: float = 1e-3) -> Axis:
    """An axis with a little room around the values, and two to five ticks at round numbers."""
    low, high = float(np.nanmin(values)), float(np.nanmax(values))
    middle, span = (low + high) / 2, 1.12 * max(high - low, least_span)
    power = 10 ** math.floor(math.log10(span / 5))
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= span / 5)
    return Axis(middle - span / 2, middle + span / 2, step)
