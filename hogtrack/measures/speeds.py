"""How fast the hands and the club head move."""

import math

import numpy as np

from hogtrack.arrays import Floats
from hogtrack.geometry import UNKNOWN, Geometry, direction, unwrapped
from hogtrack.measures.instants import Instants, picture_steps
from hogtrack.measures.playback import Clock
from hogtrack.measures.sheet import FACE_ON, Estimate, Sheet, WithheldError

_WINDOW = 1 / 30  # seconds of life over which a speed is averaged, so that it means the same at any rate
_JITTER = {"hand": 0.015, "club": 0.025}  # the error of a move, in golfer heights
_SHARE = {"hand": 0.08, "club": 0.1}  # of the speed: blur, and where the frames happen to fall
_PEAK_FROM = {"hand": 0.5, "club": 0.15}  # downswings before impact, from when the point must be seen
_PEAK_UNTIL = 0.15  # downswings after impact


def measure_speeds(sheet: Sheet, geometry: Geometry, instants: Instants, clock: Clock) -> None:
    for part in _JITTER:
        curve, peak = f"{part}_speed", f"peak_{part}_speed"
        with sheet.attempt(curve, peak):
            sheet.need_view(FACE_ON)  # down the line, the fastest part of the swing runs away from the camera
            slowdown = clock.need_slowdown()
            top, impact = instants["top"].value, instants["impact"].value
            down = impact - top
            steps = picture_steps(geometry, top + down / 3, impact + down / 2)
            window = max(_WINDOW * slowdown, min(steps))
            # Where frames repeat unevenly, a picture is shown up to a frame away from its true time.
            share = math.hypot(_SHARE[part], min((max(steps) - min(steps)) / window, 1) / 4)

            # The peak is also looked for between frames, where a window spans just one step.
            times = np.concatenate([geometry.times, (geometry.times[:-1] + geometry.times[1:]) / 2])
            speeds = _distances(geometry, part, times, window) * slowdown / window
            errors = np.hypot(_JITTER[part] * slowdown / window, share * speeds)
            frames = slice(len(geometry.times))
            if np.isnan(speeds[frames]).all():
                raise WithheldError(f"the {part} was not seen moving")
            sheet.write_curve(curve, speeds[frames], errors[frames], "heights/s")

            needed = (times >= impact - _PEAK_FROM[part] * down) & (times <= impact)
            if not needed.any() or np.isnan(speeds[needed]).any():
                raise WithheldError(f"the {part} was not seen all the way into impact")
            fastest = np.nanargmax(
                np.where((times >= top) & (times <= impact + _PEAK_UNTIL * down) | needed, speeds, -1)
            )
            sheet.write(peak, Estimate(speeds[fastest], errors[fastest]), "heights/s")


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
