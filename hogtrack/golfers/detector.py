"""The ACF golfer detector."""

import math
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from hogtrack.arrays import Floats
from hogtrack.chores import Chore, at_once
from hogtrack.features.channels import CHANNELS, Level, pyramid
from hogtrack.picture import AnyPicture
from hogtrack.trees import Classifier, Window, peaks

GOLFER_CELLS = 16
PLANES = 2 * CHANNELS
REACH_DOWN, REACH_ACROSS = 9, 6
SMALLEST, LARGEST = 0.12, 1.3  # a golfer's height, as a share of the picture's
FEWEST_PIXELS = 40
# In heights, as in the corpus: the body box's width, and how far ahead of the ankles it is, seen from behind.
BODY_WIDTH, FORWARD_LEAN = 0.44, 0.09
LEAST_SCORE = -4.0
_CONTENDERS = 30  # cells of each scale that go through all the trees
_TURN = 6000  # cells


class Stance(NamedTuple):
    """Where a golfer stands: the point 0.4 heights above the middle of the ankles, and the height."""

    x: float
    y: float
    height: float

    def distance(self, other: "Stance") -> float:
        """How far apart the two stand, in heights."""
        return float(np.hypot(self.x - other.x, self.y - other.y)) / max(self.height, other.height)

    def nudged(self, dx: float, dy: float, growth: float) -> "Stance":
        """Moved by dx and dy heights, with its log height raised by `growth`."""
        return Stance(self.x + dx * self.height, self.y + dy * self.height, self.height * math.exp(growth))


class Detection(NamedTuple):
    stance: Stance
    score: float


def levels(picture: AnyPicture, least_height: float = 0) -> Iterator[tuple[Level, Window]]:
    """Each scale of the search, with the cells at which a golfer can stand."""
    smallest, largest = max(SMALLEST * picture.height, FEWEST_PIXELS, least_height), LARGEST * picture.height
    if min(picture.width, picture.height) < FEWEST_PIXELS / 2:
        return iter(())
    return _with_windows(pyramid(picture, smallest / GOLFER_CELLS, largest / GOLFER_CELLS, margin=6))


def _with_windows(scales: Iterator[Level]) -> Iterator[tuple[Level, Window]]:
    for level in scales:
        rows, columns = level.planes.shape[1:]
        if rows > 2 * REACH_DOWN and columns > 2 * REACH_ACROSS:
            yield level, Window(REACH_ACROSS, REACH_DOWN, columns - REACH_ACROSS, rows - REACH_DOWN)


def stances_at(level: Level, cells: Floats) -> Floats:
    """Rows of x, y and height in pixels, for rows of x and y in a level's cells."""
    x, y = level.x + cells[:, 0] * level.cell_width, level.y + cells[:, 1] * level.cell_height
    return np.column_stack([x, y, np.full(len(x), level.cell_height * GOLFER_CELLS)])


def detect_golfers(picture: AnyPicture, model: Classifier, least_height: float = 0) -> list[Detection]:
    """The likely golfers in a picture, best first. Passing over small ones saves most of the time."""
    return at_once(search(levels(picture, least_height), model))


def search(scales: Iterable[tuple[Level, Window]], model: Classifier) -> Chore[list[Detection]]:
    """The same search, in turns."""
    found, work = [np.empty((0, 4))], 0
    for level, window in scales:
        scores = model.scan(level.planes, window, contenders=_CONTENDERS)
        cells = peaks(scores, window, most=6, least=LEAST_SCORE, radius=2)
        if len(cells):
            found.append(np.column_stack([stances_at(level, cells), cells[:, 2]]))
        work += level.planes[0].size + _TURN // 6
        if work > _TURN:
            work = 0
            yield
    return _merge(np.concatenate(found))


def _merge(hits: Floats) -> list[Detection]:
    """Average the hits about each best one, which places it between cells and scales."""
    detections = []
    while len(hits):
        x, y, height, score = hits[hits[:, 3].argmax()]
        larger = np.maximum(hits[:, 2], height)
        across, down = np.abs(hits[:, 0] - x) / larger, np.abs(hits[:, 1] - y) / larger
        same = hits[(across < 0.12) & (down < 0.2) & (np.abs(np.log(hits[:, 2] / height)) < 0.45)]
        stance = np.average(same[:, :3], axis=0, weights=np.exp((same[:, 3] - score) / 4))
        detections.append(Detection(Stance(*stance.tolist()), float(score)))
        hits = hits[(across > 0.25) | (down > 0.55)]
    return detections
