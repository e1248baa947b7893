"""Two swings brought to one size, place, hand and clock."""

import math
from functools import cached_property
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from hogtrack.arrays import Floats
from hogtrack.geometry import CANONICAL_JOINTS, Geometry, Points
from hogtrack.result import EVENTS, Swing

ADDRESS, TOP, IMPACT, FINISH = (EVENTS.index(name) for name in ("address", "top", "impact", "finish"))
_STEPS = 24  # samples between two events, for the warping
_LEEWAY = 1 / 3  # of the time to the nearer of its neighbours, by which an event may be mistimed
_SHIFTS = np.array(sorted(np.linspace(-1, 1, 21), key=abs))  # of equally good ones, the smallest wins
_HELD_SHARE, _HELD_MOTION, _HELD_HEIGHT = 0.15, 0.04, 0.2


class Aligned(Geometry):
    """A Geometry, which takes out size and hand, with poses about the pelvis and the events' times."""

    def pose_at(self, times: ArrayLike, names: tuple[str, ...] = CANONICAL_JOINTS) -> Points:
        """Points as seen from the pelvis, the root joint: (names, times)."""
        return np.array([self.point_at(name, times) for name in names]) - self.point_at("pelvis", times)

    @cached_property
    def key_times(self) -> Floats:
        """The time of each event, or NaN. A finish that is held as the clip ends has no event, but a pose."""
        times = np.array([self.time_of(event) for event in EVENTS])
        if math.isnan(times[FINISH]) and self._ends_held(times[IMPACT]):
            times[FINISH] = self.times[-1]
        # A time is rounded when it is saved, which may put it just outside the frames.
        return times.clip(self.times[0], self.times[-1])

    @cached_property
    def leeway(self) -> Floats:
        """For each event, the seconds by which its time may be off. It scales with slow motion."""
        known = ~np.isnan(self.key_times)
        gaps = np.diff(self.key_times[known], prepend=-math.inf, append=math.inf)
        leeway = np.full(len(EVENTS), math.nan)
        leeway[known] = _LEEWAY * np.minimum(gaps[:-1], gaps[1:])
        return leeway

    def around(self, times: Floats, shifts: Floats) -> Floats:
        """Times near one for each event, at shares of its leeway: (events, shifts)."""
        return (times[:, None] + np.outer(self.leeway, shifts)).clip(self.times[0], self.times[-1])

    def _ends_held(self, impact: float) -> bool:
        end = self.times[-1]
        hands = self.pose_at(np.linspace(end - _HELD_SHARE * (end - impact), end, 5), ("hands",))[0]
        return bool(np.abs(hands - hands[-1]).max() < _HELD_MOTION and hands[-1].imag > _HELD_HEIGHT)


def matched_times(own: Aligned, other: Aligned, part: str = "hands") -> Floats:
    """For each of `own`'s events, the time near the other's at which its `part` comes closest to `own`'s.

    At 30 frames a second, half a frame of mistiming would otherwise look like a difference in the swing.
    """
    candidates = other.around(other.key_times, _SHIFTS)
    gaps = np.abs(other.pose_at(candidates, (part,))[0] - own.pose_at(own.key_times, (part,)).T)
    closest = np.nan_to_num(gaps, nan=math.inf).argmin(axis=1)
    return np.take_along_axis(candidates, closest[:, None], axis=1)[:, 0]


def warp(own: Aligned, other: Aligned) -> Floats:
    """Pairs of times that show the same position, (pairs, 2): pinned at the events, warped between them."""
    pins = np.column_stack([own.key_times, other.key_times])
    pins = pins[~np.isnan(pins).any(axis=1)]
    pairs, names = [pins[:1]], ("hands", "club", *CANONICAL_JOINTS)
    for start, end in pairwise(pins):
        own_times, other_times = np.linspace(start, end, _STEPS).T
        gaps = np.abs(own.pose_at(own_times, names)[:, :, None] - other.pose_at(other_times, names)[:, None])
        rows, columns = _cheapest_path(np.ma.masked_invalid(gaps).mean(axis=0).filled(0))
        pairs.append(np.column_stack([own_times[rows], other_times[columns]])[1:])
    return np.concatenate(pairs)


def _cheapest_path(costs: Floats) -> tuple[list[int], list[int]]:
    """Dynamic time warping from corner to corner. Where nothing is known, it keeps to the diagonal."""
    totals = np.full(np.add(costs.shape, 1), math.inf)
    totals[0, 0] = 0
    for (row, column), cost in np.ndenumerate(costs):
        before = totals[row, column], totals[row, column + 1], totals[row + 1, column]
        totals[row + 1, column + 1] = cost + min(before)
    path = [(len(costs), len(costs.T))]
    while path[-1] != (1, 1):
        row, column = path[-1]
        path.append(min((row - 1, column - 1), (row - 1, column), (row, column - 1), key=totals.__getitem__))
    return [row - 1 for row, _ in reversed(path)], [column - 1 for _, column in reversed(path)]


def has_even_pace(swing: Swing) -> bool:
    """Whether shares of the video's time are those of life, as they are not across a speed ramp."""
    return swing.measures.playback != "ramped"
