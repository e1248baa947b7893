"""Telling a club head near the edge of the picture from a shaft that runs out of it."""

import numpy as np

from hogtrack.arrays import Flags, Floats, Ints
from hogtrack.tracking.path import as_complex
from hogtrack.trees import Window

_USUAL_LENGTH = 26.0  # cells from the hands to the head, until the club has been seen
_SURE_SCORE = 1.5
_NEAR_EDGE, _ON_EDGE = 3.5, 0.75  # cells; a head that is on the edge would be half out, and look like none
_FAINT_SCORE, _FAINT_NEAR_EDGE = 0.6, 7.0  # a shaft fades well before the edge
_SHORT = 0.75  # of the club's full length


def club_length(found: Floats) -> float:
    """The club's length when it lies in the picture's plane."""
    sure = found[found[:, 1, 2] > _SURE_SCORE]
    lengths = np.sort(np.hypot(*(sure[:, 1, :2] - sure[:, 0, :2]).T))
    return float(lengths[int(0.8 * len(lengths))]) if len(lengths) > 3 else _USUAL_LENGTH


def is_outside(points: Floats, visible: Ints) -> Flags:
    left, top, right, bottom = visible.T
    return (points.real < left) | (points.real > right) | (points.imag < top) | (points.imag > bottom)


def is_well_inside(x: float, y: float, visible: Window) -> bool:
    """Whether a head is too far from every edge to be taken for an exit."""
    return min(x - visible.left, y - visible.top, visible.right - x, visible.bottom - y) > _FAINT_NEAR_EDGE


def _stretched(hands: Floats, club: Floats, least: float, extra: Floats | float = 0) -> Floats:
    length = abs(club - hands)
    return hands + (club - hands) * (np.maximum(length + extra, least) / (length + 1e-6))


def without_exits(found: Floats, visible: Ints, length: float) -> Floats:
    """Where a doubtful head is only the shaft meeting the edge, it moves on outside and loses its score."""
    hands, club = as_complex(found)
    scores = found[:, 1, 2]
    doubtful = scores < np.where(abs(club - hands) < _SHORT * length, 2 * _SURE_SCORE, _SURE_SCORE)
    reach = np.where(scores < _FAINT_SCORE, _FAINT_NEAR_EDGE, _NEAR_EDGE)
    exits = doubtful & is_outside(_stretched(hands, club, 0, reach), visible)
    exits |= is_outside(_stretched(hands, club, 0, _ON_EDGE), visible)
    beyond = _stretched(hands[exits], club[exits], length, _NEAR_EDGE)
    found = found.copy()
    found[exits, 1] = np.column_stack([beyond.real, beyond.imag, np.full(len(beyond), np.nan)])
    return found


def likely_outside(hands: Floats, club: Floats, visible: Ints, length: float) -> Floats:
    """The club at its full length wherever that leaves the picture, which explains not seeing it."""
    full = _stretched(hands, club, length, _NEAR_EDGE / 2)
    return np.where(is_outside(full, visible), full, club)
