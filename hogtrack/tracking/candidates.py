"""The likeliest hands, and club heads given hands, in one shot."""

from typing import NamedTuple

import numpy as np

from hogtrack import _kernels
from hogtrack.arrays import Floats
from hogtrack.golfers.stage import COLUMNS, ROWS
from hogtrack.tracking.arms import arm_features
from hogtrack.tracking.evidence import Evidence
from hogtrack.tracking.pairs import pair_features
from hogtrack.trees import Classifier, Window, peaks

HANDS_REACH, HEAD_REACH = 15, 6  # how many cells away each model may look
# Where each can be about the body, in either view and for either hand.
HANDS_WINDOW = Window(24, 16, 80, 72)
HEAD_WINDOW = Window(HEAD_REACH, HEAD_REACH, COLUMNS - HEAD_REACH, ROWS - HEAD_REACH)
LONGEST_CLUB = 40

_MOST_HANDS, _KEPT_HANDS, _MOST_HEADS, _MOST_PAIRS = 12, 5, 20, 32
_LEAST_SCORE, _FURTHEST_BEHIND = -14.0, 10.0
# Two models that judge much the same pixels share one vote.
HANDS_WEIGHT, ARMS_WEIGHT = 0.6, 0.4
HEAD_WEIGHT, PAIR_WEIGHT = 0.35, 0.35


class Candidates(NamedTuple):
    """Rows of x, y and log odds. A club's row goes on with the row of its hands."""

    hands: Floats
    clubs: Floats


def find_hands(
    evidence: Evidence, model: Classifier, window: Window = HANDS_WINDOW, contenders: int | None = None
) -> Floats:
    window = window.clipped(*evidence.visible)
    scores = model.scan(evidence.planes, window, contenders=contenders)
    return peaks(scores, window, _MOST_HANDS, _LEAST_SCORE, radius=2)


def check_arms(evidence: Evidence, model: Classifier, hands: Floats) -> Floats:
    """The best few of the hands, scored again with the arms that lead to them."""
    if len(hands):
        hands[:, 2] = HANDS_WEIGHT * hands[:, 2] + ARMS_WEIGHT * model.log_odds(
            arm_features(evidence, hands), len(hands)
        )
    return hands.take((-hands[:, 2]).argsort(kind="stable")[:_KEPT_HANDS], axis=0)


def within_reach(window: Window, hands: Floats) -> Window:
    """The part of a window that a club can reach from any of these hands."""
    xs, ys, _ = hands.T.tolist()
    if not xs:
        return window.clipped(0, 0, 0, 0)
    far = LONGEST_CLUB
    return window.clipped(min(xs) - far, min(ys) - far, max(xs) + far, max(ys) + far)


def find_heads(
    evidence: Evidence, model: Classifier, window: Window = HEAD_WINDOW, contenders: int | None = None
) -> Floats:
    window = window.clipped(*evidence.visible)
    scores = model.scan(evidence.planes, window, contenders=contenders)
    return peaks(scores, window, _MOST_HEADS, _LEAST_SCORE, radius=1)


def pair_up(hands: Floats, heads: Floats) -> tuple[Floats, Floats]:
    """The best pairs within a club's length: their ends, and their clubs with the head's log odds alone."""
    pairs = np.empty((_MOST_PAIRS, 7), np.float32)
    pairs = pairs[: _kernels.pair_up(hands, heads, LONGEST_CLUB, _FURTHEST_BEHIND, pairs)]
    return pairs[:, :4].copy(), pairs[:, 2:6].copy()


def score_clubs(evidence: Evidence, model: Classifier, hands: Floats, heads: Floats) -> Floats:
    """Rows of x, y, log odds and the row of the hands, for each pair that may be the club."""
    ends, clubs = pair_up(hands, heads)
    if len(ends):
        as_pair = model.log_odds(pair_features(evidence, ends), len(ends))
        clubs[:, 2] = PAIR_WEIGHT * as_pair + HEAD_WEIGHT * clubs[:, 2]
    return clubs
