"""Collecting measures: which view shows each, their units and rounding, and why any is withheld."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

import numpy as np

from hogtrack.arrays import Floats
from hogtrack.result import MEASURES, Curve, Measure, Measures, Playback, Unit, View

FACE_ON: tuple[View, ...] = ("face-on",)
DOWN_THE_LINE: tuple[View, ...] = ("down-the-line",)
SQUARE_VIEWS = FACE_ON + DOWN_THE_LINE

_DECIMALS: dict[Unit, int] = {"s": 3, "ratio": 2, "deg": 1, "heights": 3, "m": 3, "heights/s": 2, "m/s": 2}
_METRIC: dict[Unit, Unit] = {"heights": "m", "heights/s": "m/s"}
# The golfer's size in the picture is itself an estimate, and what is nearer the camera looks larger.
_SCALE_ERROR = 0.05


class WithheldError(Exception):
    """A measure cannot be given. The message says why, to the user."""


class Estimate(NamedTuple):
    """A value and its error bar."""

    value: float
    error: float


class Sheet:
    """Lengths come in golfer heights, and are written in metres if the golfer's `height` is known."""

    def __init__(self, view: View, height: float | None) -> None:
        self._view, self._height = view, height
        self._measures = Measures()

    @contextmanager
    def attempt(self, *names: str) -> Iterator[None]:
        """If the block raises WithheldError, those of these measures that it has not written are withheld."""
        try:
            yield
        except WithheldError as reason:
            for name in names:
                if name not in self._measures.values and name not in self._measures.curves:
                    self._measures.withheld[name] = str(reason)

    def need_view(self, views: tuple[View, ...]) -> None:
        if self._view not in views:
            raise WithheldError(f"needs a {' or '.join(views)} view")

    def write(self, name: str, estimate: Estimate, unit: Unit) -> None:
        value, error = estimate
        if not math.isfinite(value + error):
            raise WithheldError("not seen well enough")
        if unit in _METRIC:
            error = math.hypot(error, _SCALE_ERROR * value)
        scale, unit = self._converted(unit)
        decimals = _DECIMALS[unit]
        error = max(round(float(error * scale), decimals), 10.0**-decimals)
        self._measures.values[name] = Measure(round(float(value * scale), decimals) + 0.0, error, unit)

    def write_curve(self, name: str, values: Floats, errors: Floats, unit: Unit) -> None:
        scale, unit = self._converted(unit)
        both = (scale * np.array([values, np.hypot(errors, _SCALE_ERROR * values)])).round(_DECIMALS[unit])
        shown, bars = np.where(np.isfinite(both).all(axis=0), both, np.array(None)).tolist()
        self._measures.curves[name] = Curve(shown, bars, unit)

    def finished(self, playback: Playback) -> Measures:
        measures = self._measures
        measures.playback = playback
        measures.values = {name: measures.values[name] for name in MEASURES if name in measures.values}
        return measures

    def _converted(self, unit: Unit) -> tuple[float, Unit]:
        return (self._height, _METRIC[unit]) if self._height and unit in _METRIC else (1.0, unit)
