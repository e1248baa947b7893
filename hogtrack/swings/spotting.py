"""Finding the swings among a golfer's moments, by decoding their phases in order."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from hogtrack import _kernels
from hogtrack.arrays import Flags, Floats, Ints
from hogtrack.chores import Chore
from hogtrack.result import Handedness
from hogtrack.swings.context import Context
from hogtrack.trees import VECTOR, Classifier

# Phase p follows event p - 1: 1 is the takeaway, 4 starts at the top, and 7 runs up to the finish.
IDLE, TAKEAWAY, AFTER_TOP, BEFORE_IMPACT, AFTER_IMPACT, LAST = 0, 1, 4, 5, 6, 7
PHASES = LAST + 1

_LEAST_IDLE = -4.0  # whatever looks still less like any phase is idle
_SURELY_IDLE = 5.0
_LEAST_EVIDENCE, _MOST_EVIDENCE = -3.0, 6.0  # an unfamiliar pose is weak evidence against a swing
_SURE, _THROUGH = 3.0, 2.5  # log odds of a full downswing, and of the follow-through that a lesser one needs
_FULL_PACE = 300  # changed cells, as in a real-time backswing
_START_COST, _STEP_COST, _SKIP_COST, _ABANDON_COST = 2.0, 2.0, 4.0, 12.0
LEAST_STRENGTH = 0.0


def _moves() -> Floats:
    """Log odds of each change of state: idle, then a right-hander's phases, then a left-hander's."""
    one = np.full((PHASES, PHASES), -np.inf)
    np.fill_diagonal(one, 0)
    # Each step costs a little, or hurrying through phases that were not seen would be a cheap way out.
    one[np.arange(1, LAST), np.arange(2, PHASES)], one[LAST, IDLE] = -_STEP_COST, 0
    one[IDLE, TAKEAWAY] = -_START_COST
    # A chip turns back before the club or the arm is level, and may stop short after impact.
    one[1:AFTER_TOP, BEFORE_IMPACT] = one[2, AFTER_TOP] = one[AFTER_IMPACT, IDLE] = -_SKIP_COST
    one[1:AFTER_TOP, IDLE] = -_ABANDON_COST * np.arange(1, AFTER_TOP)  # a waggle, or a rehearsed backswing
    moves = np.full((2 * PHASES - 1, 2 * PHASES - 1), -np.inf)
    for states in (np.arange(PHASES), np.array([IDLE, *range(PHASES, 2 * PHASES - 1)])):
        moves[np.ix_(states, states)] = one
    return moves


_MOVES = _moves()


class Spotted(NamedTuple):
    """A stretch of moments that goes through a swing's phases, or has begun to."""

    start: int
    phases: Ints
    left_handed: bool
    strength: float  # the log odds against idling of the less convincing half: going back, or coming down
    goes_through: bool = True  # the club is seen past the ball, or the moments end in a full downswing

    @property
    def stop(self) -> int:
        return self.start + len(self.phases)

    @property
    def is_swing(self) -> bool:
        """Whether the club came down and on, convincingly. Anything less is a waggle or a rehearsal."""
        return bool(self.phases[0] <= AFTER_TOP and self.goes_through and self.strength >= LEAST_STRENGTH)


def phase_odds(context: Context, count: int, models: Sequence[Classifier]) -> Chore[Floats]:
    """Log odds of shape (as filmed and mirrored, phases, moments). The context is filled on the way."""
    odds = np.empty((2, PHASES, count), np.float32)
    for start in range(0, count, VECTOR):
        block = slice(start, min(start + VECTOR, count))
        yield
        context.fill(block)
        for phase, model in enumerate(models):
            for side, table in enumerate(context.tables.values()):
                odds[side, phase, block] = model.log_odds(table, block.stop, start)
    return odds


def spot(
    odds: Floats, paces: Floats, handedness: Handedness | None, fresh: bool
) -> tuple[list[Spotted], Flags]:
    """The swings in some moments, given their `phase_odds`, and which moments are surely idle.

    If the moments are `fresh`, the golfer's first, they may start in mid-swing.
    """
    count, (right, left) = len(paces), odds
    idle = np.maximum(np.minimum(right[IDLE], left[IDLE]), _LEAST_IDLE)
    evidence = (np.vstack([idle, right[1:], left[1:]]) - idle).clip(_LEAST_EVIDENCE, _MOST_EVIDENCE).T
    # A moment counts by how much moved in it, so that slow motion and pauses do not pile up evidence.
    weights = (paces / _FULL_PACE).clip(0.1, 1)
    scores = np.ascontiguousarray(evidence * weights[:, None], np.float64)
    if handedness:
        scores[:, slice(PHASES, None) if handedness == "right" else slice(1, PHASES)] = -np.inf
    scores[0] += np.maximum(_MOVES[IDLE], -_START_COST) if fresh else _MOVES[IDLE]
    states = np.empty(count, np.int32)
    _kernels.viterbi(scores, _MOVES, states)

    stretches = np.flatnonzero(np.diff(states != IDLE, prepend=False, append=False)).reshape(-1, 2).tolist()
    shown = evidence[np.arange(count), states]
    spotted: list[Spotted] = []
    for start, stop in stretches:
        is_first, is_last = fresh and not spotted, stop == count
        spotted.append(
            _judged(start, states[start:stop], shown[start:stop], weights[start:stop], is_first, is_last)
        )
    return spotted, (idle > _SURELY_IDLE) & (states == IDLE)


def _judged(
    start: int, states: Ints, evidence: Floats, weights: Floats, is_first: bool, is_last: bool
) -> Spotted:
    phases, left_handed = (states - 1) % LAST + 1, bool(states[0] >= PHASES)

    def strength(first: int, last: int, otherwise: float = _MOST_EVIDENCE) -> float:
        part = (phases >= first) & (phases <= last)
        return float(np.average(evidence[part], weights=weights[part])) if part.any() else otherwise

    back, down = strength(TAKEAWAY, AFTER_TOP - 1), strength(AFTER_TOP, AFTER_IMPACT)
    is_full = (
        strength(AFTER_TOP, AFTER_TOP, otherwise=0) > _SURE
        and strength(BEFORE_IMPACT, BEFORE_IMPACT, 0) > _SURE
    )
    through = max(strength(AFTER_IMPACT, AFTER_IMPACT, 0), strength(LAST, LAST, 0))
    goes_through = (is_last or through > 0) if is_full else through > _THROUGH
    if is_first and is_full and back < LEAST_STRENGTH:
        top = int(np.searchsorted(phases, AFTER_TOP))  # the backswing was only passed through, not seen
        return Spotted(start + top, phases[top:], left_handed, down, goes_through)
    return Spotted(start, phases, left_handed, min(back, down), goes_through)
