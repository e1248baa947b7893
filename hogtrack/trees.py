"""Boosted trees that read their features in place, and the peaks of their scores."""

from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

import numpy as np

from hogtrack import _kernels
from hogtrack.arrays import Bytes, Floats, Ints

DEPTH = 4
LEAVES = 2**DEPTH
NODES = LEAVES - 1
CASCADE_STEP = 8
REJECTED = -(2**15)
PER_LOGIT = 128  # score units in one unit of log odds
_FIRST_FIELD = 24  # times as many positions go on after the first step of a race as after the last
VECTOR = 64  # the most positions that are scored at once


class Window(NamedTuple):
    """The cells from (left, top) up to, and not including, (right, bottom)."""

    left: int
    top: int
    right: int
    bottom: int

    def clipped(self, left: float, top: float, right: float, bottom: float) -> "Window":
        """The part of this window inside another, whose sides may be fractional or infinite."""
        x, y = int(min(max(self.left, left), self.right)), int(min(max(self.top, top), self.bottom))
        return Window(x, y, int(max(x, min(self.right, right))), int(max(y, min(self.bottom, bottom))))


def check_array(name: str, array: np.ndarray, dtype: type, shape: tuple[int, ...]) -> None:
    """Raise ValueError unless the array is as a model needs it. -1 stands for any length."""
    fits = array.ndim == len(shape) and all(
        want in (-1, n) for want, n in zip(shape, array.shape, strict=True)
    )
    if array.dtype != dtype or not fits or array.size == 0 or not array.flags.c_contiguous:
        raise ValueError(f"{name} has the wrong type or shape")
    if not np.isfinite(array).all():
        raise ValueError(f"{name} is not finite")


def _repeat_bytes(values: np.ndarray) -> Ints:
    return values.ravel().astype(np.uint32) * np.uint32(0x01010101)


@cache
def _quotas(steps: int, contenders: int | None) -> Ints:
    """How many positions go on after each step. Early scores say little, so the field starts wide."""
    if contenders is None:
        return np.full(steps, np.iinfo(np.int32).max, np.int32)
    return (contenders * np.maximum(_FIRST_FIELD / np.arange(1, steps + 1), 1)).astype(np.int32)


@dataclass
class Classifier:
    """Complete trees of depth 4 in heap order, with a soft cascade.

    `places` (3, trees, 15) gives each node's plane, dy and dx. A value above the node's threshold goes
    to its second child. After every 8 trees, a position that scores under `floors` is rejected.
    """

    places: Ints
    thresholds: Bytes
    leaves: Ints
    floors: Ints
    _packed: tuple[Ints, ...] = field(init=False, repr=False)

    def __post_init__(self) -> None:
        check_array("floors", self.floors, np.int16, (-1,))
        trees = len(self.floors) * CASCADE_STEP
        check_array("places", self.places, np.int16, (3, trees, NODES))
        check_array("thresholds", self.thresholds, np.uint8, (trees, NODES))
        check_array("leaves", self.leaves, np.int8, (trees, LEAVES))
        leaves = self.leaves.astype(np.int16) + 128
        self._packed = (self.places.reshape(3, -1), _repeat_bytes(self.thresholds), _repeat_bytes(leaves))

    def check_reach(self, planes: int, down: int = 0, across: int = 0) -> None:
        """Raise ValueError if any node reads past `planes` planes, or further away than is allowed."""
        plane, dy, dx = self.places.astype(int)
        if plane.min() < 0 or plane.max() >= planes or np.abs(dy).max() > down or np.abs(dx).max() > across:
            raise ValueError("a tree reads a feature that does not exist")

    def scan(
        self, planes: Bytes, window: Window, thresholds: Bytes | None = None, contenders: int | None = None
    ) -> Ints:
        """The score of each cell of the window, or REJECTED. `thresholds` replaces the model's own.

        With `contenders`, the cells race: the field narrows as the trees go by, to the best so many.
        """
        places, own, leaves = self._packed
        tests = own if thresholds is None else _repeat_bytes(thresholds)
        out = np.empty((window.bottom - window.top, window.right - window.left), np.int16)
        quotas = _quotas(len(self.floors), contenders)
        _kernels.scan(planes, places, tests, leaves, self.floors, quotas, window.top, window.left, out)
        return out

    def log_odds(self, table: Bytes, stop: int, start: int = 0) -> Floats:
        """The log odds of the columns from `start` up to `stop` of a table with a row for each feature."""
        return self.scan(table[:, None], Window(start, 0, stop, 1))[0] / np.float32(PER_LOGIT)

    def log_odds_of_rows(self, samples: Bytes) -> Floats:
        """The log odds of each row of (samples, features), for trees whose planes are those features."""
        if samples.dtype != np.uint8 or samples.ndim != 2:
            raise ValueError("samples must be uint8, with a row for each")
        table = new_table(samples.shape[1], len(samples))
        table[:, : len(samples)] = samples.T
        return self.log_odds(table, len(samples))


def new_table(features: int, count: int) -> Bytes:
    """A table for `count` columns of features, padded to whole vectors."""
    return np.zeros((features, -(-count // VECTOR) * VECTOR), np.uint8)


def peaks(scores: Ints, window: Window, most: int, least: float, radius: int) -> Floats:
    """Rows of x, y and log odds for the best local maxima. A cell's centre is at index + 0.5."""
    out = np.empty((most, 3), np.float32)
    x, y = window.left + 0.5, window.top + 0.5
    return out[
        : _kernels.peaks(scores, round(least * PER_LOGIT), radius, 3 * PER_LOGIT, x, y, PER_LOGIT, out)
    ]


def probability(log_odds: Floats | float) -> Floats:
    return 0.5 + 0.5 * np.tanh(log_odds / 2)
