"""How fast the hands and the club head move."""

import math

import numpy as np

from hogtrack.arrays import Floats
from hogtrack.geometry import UNKNOWN, Geometry, direction, unwrapped
from hogtrack.measures.instants import Instants, picture_steps
from hogtrack.measures.playback import Clock
from hogtrack.measures.sheet import FACE_ON, Estimate, Sheet, WithheldError

_WINDOW = 1 / 30  # seconds of life over which a speed is averaged, so that it means the same at any rate
_POINTS = {"hand": "hands", "club": "club"}
_JITTER = {"hand": 0.015, "club": 0.025}  # the error of a move, in golfer heights
_SHARE = {"hand": 0.06, "club": 0.1}  # of the speed: blur, and where the frames happen to fall
_PEAK_FROM = {"hand": 0.5, "club": 0.15}  # downswings before impact, from when the point must be seen
_LAST_GAIN = 1.25  # the most that a speed plausibly gains in the last window before its peak
_PEAK_UNTIL = 0.15  # downswings after impact


def measure_speeds(sheet: Sheet, geometry: Geometry, instants: Instants, clock: Clock) -> None:
    for part in _JITTER:
        curve, peak = f"{part}_speed", f"peak_{part}_speed"
        with sheet.attempt(curve, peak):
            sheet.need_view(FACE_ON)  # down the line, the fastest part of the swing runs away from the camera
            meter = _Speedometer(
                geometry, part, clock.need_slowdown(), instants["top"].value, instants["impact"].value
            )
            speeds = meter.speeds(geometry.times)
            if np.isnan(speeds).all():
                raise WithheldError(f"not seen: {_POINTS[part]}")
            sheet.write_curve(curve, speeds, meter.errors(speeds), "heights/s")
            sheet.write(peak, meter.peak(), "heights/s")


class _Speedometer:
    """One part's speed, in golfer heights to a second of life."""

    def __init__(self, geometry: Geometry, part: str, slowdown: float, top: float, impact: float) -> None:
        self._geometry, self._part, self._slowdown = geometry, part, slowdown
        self._impact, self._down = impact, impact - top
        steps = picture_steps(geometry, top + self._down / 3, impact + self._down / 2)
        self._window = max(_WINDOW * slowdown, min(steps))
        # Where frames repeat unevenly, a picture is shown up to a frame away from its true time.
        self._share = math.hypot(_SHARE[part], min((max(steps) - min(steps)) / self._window, 1) / 4)

    def speeds(self, times: Floats) -> Floats:
        return _distances(self._geometry, self._part, times, self._window) * self._slowdown / self._window

    def errors(self, speeds: Floats) -> Floats:
        return np.hypot(_JITTER[self._part] * self._slowdown / self._window, self._share * speeds)

    def peak(self) -> Estimate:
        frames = self._geometry.times
        times = np.concatenate([frames, (frames[:-1] + frames[1:]) / 2])  # a window of one step fits between
        early = (self._impact - times) / self._down
        within = (early <= 1) & (early >= -_PEAK_UNTIL)
        times, early = times[within], early[within]
        speeds, needed = self.speeds(times), (early >= 0) & (early <= _PEAK_FROM[self._part])
        if not needed.any() or np.isnan(speeds[needed]).any():
            raise WithheldError(f"not seen all the way into impact: {_POINTS[self._part]}")
        fastest = np.nanargmax(speeds)
        # A misplaced point, such as the ball taken for the club, shows as a leap from the speed just before.
        leap = speeds[fastest] - _LAST_GAIN * self.speeds(times[[fastest]] - self._window)[0]
        return Estimate(speeds[fastest], math.hypot(self.errors(speeds)[fastest], np.fmax(leap, 0)))


def _distances(geometry: Geometry, part: str, times: Floats, window: float) -> Floats:
    """How far a point goes in the window about each time; NaN unless it was seen throughout."""
    # A hair inside the window, so that a frame just outside it has no say.
    ends = np.add.outer([-0.4999 * window, 0.4999 * window], times)
    hands = geometry.at(np.where(geometry.confidence("hands") > 0, geometry["hands"], UNKNOWN), ends)
    move = hands[1] - hands[0]
    if part == "club":
        # Along its arc: the club turns by up to a right angle a frame, and the chord is a tenth shorter.
        shaft = np.where(geometry.confidence("club") > 0, geometry["club"] - geometry["hands"], UNKNOWN)
        length, turn = (
            geometry.at(np.abs(shaft), ends),
            np.radians(geometry.at(unwrapped(direction(shaft)), ends)),
        )
        swung = length[1] - length[0] + 0.5j * (length[0] + length[1]) * (turn[1] - turn[0])
        move = move + swung * np.exp(0.5j * (turn[0] + turn[1]))
    return np.abs(move)
