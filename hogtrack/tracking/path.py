"""The best joint path of hands and club through the candidates of each moment."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from hogtrack import _kernels
from hogtrack.arrays import Floats, Ints
from hogtrack.tracking.candidates import HANDS_WINDOW, HEAD_WINDOW, Candidates
from hogtrack.trees import Window

# A prediction's spread, in cells, is rest + pace * the scene's pace + speed * the point's own step.
# A miss costs weight * log(1 + (miss / spread)^2), plus `widening` for a wide spread, and at most
# `jump`. A frame without the point costs `missing`. Costs are in the candidates' log odds.
HANDS_MOTION = dict(rest=1.0, pace=0.12, speed=1.0, weight=3, widening=1.2, jump=14, missing=6)
CLUB_MOTION = dict(rest=1.0, pace=0.5, speed=1.6, weight=1.4, widening=0.7, jump=8, missing=0.5)
STRETCH = 0.5  # the cost of a change in the club's length

_MISSING_INSIDE = 1.6  # the further cost of a missing club that was expected inside the picture
_CLEAR_OF_EDGE = 8.0  # cells

_WINDOW_SPREADS = 4.0
_WINDOW_RIVALS = 6.0  # paths within this of the best have their windows searched too
_SURE_SCORE = 1.5  # after a less certain point, the whole stage is searched
_FULL_SEARCH_EVERY = 6  # so that a path which has gone astray finds its way back


class Step(NamedTuple):
    """One moment's candidates, and for each path its parent, its hands and its club (-1 for missing)."""

    candidates: Candidates
    links: Ints


class Path:
    """A beam search that takes one moment at a time."""

    def __init__(self) -> None:
        self._beam = _kernels.Beam(HANDS_MOTION, CLUB_MOTION, STRETCH)
        self._steps = 0
        self._sure = np.zeros(2, bool)  # of the hands and of the club, on the best path

    def windows(self, elapsed: float, changed: int) -> tuple[Window, Window]:
        """Where to look for hands and for heads, `elapsed` seconds on, when `changed` cells have changed."""
        if self._steps % _FULL_SEARCH_EVERY == 0:
            return HANDS_WINDOW, HEAD_WINDOW
        hands, head = self._beam.windows(elapsed, changed**0.5, _WINDOW_SPREADS, _WINDOW_RIVALS)
        return (
            HANDS_WINDOW.clipped(*hands) if self._sure[0] else HANDS_WINDOW,
            HEAD_WINDOW.clipped(*head) if self._sure[1] else HEAD_WINDOW,
        )

    def advance(self, elapsed: float, changed: int, visible: Window, candidates: Candidates) -> Step:
        hands, clubs = candidates
        _, expected = self._beam.windows(elapsed, changed**0.5, spreads=0.01, behind=0.0)
        margins = np.subtract(expected, visible) * (1, 1, -1, -1)
        if margins.min() > _CLEAR_OF_EDGE:  # leaving the picture would not explain a missing club
            clubs = clubs + np.array([0, 0, _MISSING_INSIDE, 0], np.float32)
        links = np.empty((_kernels.BEAM_WIDTH, 3), np.int16)
        count = self._beam.advance(elapsed, changed**0.5, hands, clubs, links)
        step = Step(candidates, links[:count])
        self._steps, self._sure = self._steps + 1, trace([step])[0, :, 2] > _SURE_SCORE
        return step


def as_complex(found: Floats) -> tuple[Floats, Floats]:
    """The hands and the club of a traced path, each as x + 1j * y."""
    hands, club = (found[..., 0] + 1j * found[..., 1]).T
    return hands, club


def trace(steps: Sequence[Step]) -> Floats:
    """The best path so far: (steps, hands and club, x and y and score), with NaN where missing."""
    found = np.full((len(steps), 2, 3), np.nan)
    path = 0
    for index in range(len(steps) - 1, -1, -1):
        (all_hands, clubs), links = steps[index]
        path, hands, club = links[path].tolist()
        if hands >= 0:
            found[index, 0] = all_hands[hands]
        if club >= 0:
            found[index, 1] = clubs[club, :3]
    return found
