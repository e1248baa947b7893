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

_INSIDE_BONUS = np.array([0, 0, 1.6, 0], np.float32)  # added to each row of clubs
_CLEAR_OF_EDGE = 8.0  # cells

_WINDOW_SPREADS = 4.0
_WINDOW_RIVALS = 6.0  # paths within this of the best have their windows searched too
_SURE_SCORE = 1.5  # after a less certain point, the whole stage is searched
_FEWEST_CONTENDERS, _CELLS_A_CONTENDER = 14, 25  # after a sure point, rivals come only with motion
_FULL_SEARCH_EVERY = 6  # so that a path which has gone astray finds its way back
_MISSING = [np.nan] * 3


class Search(NamedTuple):
    """Where to look, and how many cells go through all of the finder's trees."""

    window: Window
    contenders: int


HANDS_SEARCH, HEAD_SEARCH = Search(HANDS_WINDOW, 90), Search(HEAD_WINDOW, 50)


class Step(NamedTuple):
    """One moment's candidates, and for each path its parent, its hands and its club (-1 for missing)."""

    candidates: Candidates
    links: Ints


class Path:
    """A beam search that takes one moment at a time."""

    def __init__(self) -> None:
        self._beam = _kernels.Beam(HANDS_MOTION, CLUB_MOTION, STRETCH)
        self._searches = 0
        self._sure = [False, False]  # of the hands and of the club, on the best path

    @property
    def is_sure(self) -> bool:
        """Whether the best path has just had a clear sight of both points."""
        return all(self._sure)

    def searches(self, elapsed: float, changed: int) -> tuple[Search, Search]:
        """How to look for hands and for heads, `elapsed` seconds on, when `changed` cells have changed."""
        self._searches += 1
        if self._searches % _FULL_SEARCH_EVERY == 1:
            return HANDS_SEARCH, HEAD_SEARCH
        boxes = self._beam.windows(elapsed, changed**0.5, _WINDOW_SPREADS, _WINDOW_RIVALS)
        few = _FEWEST_CONTENDERS + changed // _CELLS_A_CONTENDER
        hands, head = (
            Search(full.window.clipped(*box), min(few, full.contenders)) if sure else full
            for full, box, sure in zip((HANDS_SEARCH, HEAD_SEARCH), boxes, self._sure, strict=True)
        )
        return hands, head

    def advance(self, elapsed: float, changed: int, visible: Window, candidates: Candidates) -> Step:
        hands, clubs = candidates
        _, (left, top, right, bottom) = self._beam.windows(elapsed, changed**0.5, 0.01, 0.0)
        room = min(left - visible.left, top - visible.top, visible.right - right, visible.bottom - bottom)
        # Where leaving the picture would not explain a missing club, every club gains.
        offered = clubs + _INSIDE_BONUS if room > _CLEAR_OF_EDGE else clubs
        links = np.empty((_kernels.BEAM_WIDTH, 3), np.int16)
        count = self._beam.advance(elapsed, changed**0.5, hands, offered, links)
        self._sure = [
            row >= 0 and rows.item(row, 2) > _SURE_SCORE
            for rows, row in zip(candidates, links[0, 1:].tolist(), strict=True)
        ]
        return Step(candidates, links[:count])


def as_complex(found: Floats) -> tuple[Floats, Floats]:
    """The hands and the club of a traced path, each as x + 1j * y."""
    hands, club = (found[..., 0] + 1j * found[..., 1]).T
    return hands, club


def trace(steps: Sequence[Step]) -> Floats:
    """The best path so far: (steps, hands and club, x and y and score), with NaN where missing."""
    values: list[float] = []
    path = 0
    for (all_hands, clubs), links in reversed(steps):
        path, hands, club = links[path].tolist()
        values += all_hands[hands].tolist() if hands >= 0 else _MISSING
        values += clubs[club].tolist()[:3] if club >= 0 else _MISSING
    return np.array(values).reshape(-1, 2, 3)[::-1].copy()
