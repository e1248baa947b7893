"""Finding the frames in which an estimator took left for right."""

import numpy as np

from hogtrack.arrays import Flags, Floats, Ints
from hogtrack.result import JOINTS

LEFTS, RIGHTS = slice(1, None, 2), slice(2, None, 2)
# What may be inverted, for the pairs from shoulders to ankles. Two of these in turn give a third.
INVERSIONS = np.array(
    [
        [arms, arms, arms, hips, legs, legs]
        for arms in (False, True)
        for hips in (False, True)
        for legs in (False, True)
    ]
)
_MOVES = np.bitwise_xor.outer(*[np.arange(len(INVERSIONS))] * 2)  # the change from one inversion to another
# Costs are in golfer heights. The sides of a turning body really cross, so a change must be clearly better.
_CROSSING = 1.2  # times the distance that a pair moves
_CHANGE = 0.13
_ODD_CHANGE = 0.06  # more for hips that change without the legs
_STAYING = 1.0  # for a whole swing of one inverted pair
_OPEN_END = 0.05  # an inversion that runs to an end of the swing shows only one change
_CROSSED_ANKLES = 0.3  # a frame


def invert(values: np.ndarray, pairs: Flags) -> np.ndarray:
    """Values (frames, joints, ...) with left and right exchanged for the flagged pairs (frames, 6)."""
    order = np.tile(np.arange(len(JOINTS)), (len(values), 1))
    order[:, LEFTS] += pairs
    order[:, RIGHTS] -= pairs
    return values[np.arange(len(values))[:, None], order]


def find_inversions(poses: Floats, ankle_order: Ints) -> Flags:
    """(frames, 6): the pairs to exchange so that the poses move most smoothly.

    `ankle_order` is 1 where the ankles are known to be the right way round, -1 where they are not, else 0.
    """
    spans = poses[:, LEFTS] - poses[:, RIGHTS]  # an inversion negates these, and common motion cancels
    kept, crossed = np.linalg.norm([spans[1:] - spans[:-1], spans[1:] + spans[:-1]], axis=3)
    changes = np.nan_to_num(_CROSSING * crossed - kept) @ INVERSIONS.T
    changes += _CHANGE * INVERSIONS.any(axis=1) + _ODD_CHANGE * (INVERSIONS[:, 3] > INVERSIONS[:, 4])
    if changes.min(initial=0) >= 0 and ankle_order.min() >= 0:
        return np.zeros(spans.shape[:2], bool)
    states = _STAYING / len(poses) * INVERSIONS.sum(axis=1) + np.outer(
        _CROSSED_ANKLES * ankle_order, INVERSIONS[:, -1]
    )
    for end in (0, -1):
        states[end] += _OPEN_END * INVERSIONS.any(axis=1)
    return INVERSIONS[_cheapest_path(states, changes)]


def _cheapest_path(states: Floats, changes: Floats) -> list[int]:
    """Viterbi's algorithm, given the cost of each state in each frame and of each change between frames."""
    steps = changes[:, _MOVES] + states[1:, :, None]
    totals = states[0]
    for step in steps:
        step += totals
        totals = np.minimum.reduce(step, axis=1)
    path = [int(totals.argmin())]
    for sources in steps.argmin(axis=2)[::-1].tolist():
        path.append(sources[path[-1]])
    return path[::-1]
