"""Whether a video's seconds are those of life, judged by how long the parts of the swing take.

Slow motion that is baked into a file leaves no trace in its timestamps. But a downswing is close to a
fall, so it takes much the same time for every golfer.
"""

from itertools import pairwise
from typing import NamedTuple

from hogtrack.measures.instants import Instants
from hogtrack.measures.sheet import WithheldError
from hogtrack.result import EVENTS, EventName, Playback

# Downswings, in seconds. A chip's is slower, since nothing drives it.
_QUICKEST, _SLOWEST_FULL, _SLOWEST_CHIP, _SURELY_SLOWED = 0.12, 0.45, 0.6, 0.8
# Seconds from the start to these events, allowing for a pause at the top.
_LATEST: dict[EventName, float] = {"toe_up": 1.3, "top": 2.6}
# Seconds from address to each event up to impact, in a typical swing.
_TYPICAL = dict(zip(EVENTS, (0.0, 0.34, 0.47, 0.76, 0.91, 1.03), strict=False))
_IN_EVERY_SWING: tuple[EventName, ...] = ("address", "top", "impact")
_MOST_UNEVEN = 3.2  # the slowest part against the quickest, each as a multiple of its typical time

_RAMPED = "the playback speed seems to change during the swing; give --slowmo 1 if it is all real time"


class Clock(NamedTuple):
    """`slowdown` is how many of the video's seconds make one of life. If it is None, `doubt` says why."""

    playback: Playback
    slowdown: float | None
    doubt: str = ""

    def need_slowdown(self) -> float:
        if self.slowdown is None:
            raise WithheldError(self.doubt)
        return self.slowdown

    def need_even_speed(self) -> None:
        if self.playback == "ramped":
            raise WithheldError(self.doubt)


def read_clock(instants: Instants, slowmo: float | None) -> Clock:
    """`slowmo` is the user's word for the slowdown, which is taken unless the swing rules it out."""
    given = Clock("slow-motion" if slowmo > 1 else "real-time", slowmo) if slowmo else None
    if "top" not in instants or "impact" not in instants:
        return given or Clock("unknown", None, "without a whole downswing, slow motion cannot be ruled out")
    down = instants["impact"].value - instants["top"].value
    slowest = _SLOWEST_FULL if "mid_downswing" in instants else _SLOWEST_CHIP
    # A swing that plays in real time may be as uneven as it likes, with a long pause at the top.
    slowed = down > slowest or _backswing_drags(instants)
    if slowmo != 1 and slowed and _unevenness(instants) > _MOST_UNEVEN:
        return Clock("ramped", None, _RAMPED)
    if (life := down / (slowmo or 1)) < _QUICKEST:
        cause = f"--slowmo {slowmo:g} is too much" if slowmo else "the video seems sped up"
        return Clock("unknown", None, f"{cause}: no downswing takes {life:.2f} s")
    if given or down <= slowest:
        return given or Clock("real-time", 1.0)
    shown = f"the downswing plays for {down:.2f} s"
    if down < _SURELY_SLOWED:
        return Clock(
            "unknown", None, f"may be slow motion ({shown}): give --slowmo FACTOR, or 1 if it is not"
        )
    return Clock("slow-motion", None, f"slow motion ({shown}): give --slowmo FACTOR")


def _backswing_drags(instants: Instants) -> bool:
    start = min(instants.values()).value
    return any(instants[name].value - start > latest for name, latest in _LATEST.items() if name in instants)


def _unevenness(instants: Instants) -> float:
    # Only a swing that gets past level on both sides of the top has parts of the typical lengths.
    full = "mid_backswing" in instants and "mid_downswing" in instants
    events = [name for name in (_TYPICAL if full else _IN_EVERY_SWING) if name in instants]
    paces = [
        (instants[later].value - instants[earlier].value) / (_TYPICAL[later] - _TYPICAL[earlier])
        for earlier, later in pairwise(events)
    ]
    return max(paces) / max(min(paces), 1e-6)
