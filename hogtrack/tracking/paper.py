"""The paper's tracker as published: one point at a time, greedily, by HOG and its change."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from hogtrack.arrays import Bytes, Floats, Ints
from hogtrack.features.channels import CELL
from hogtrack.features.hog import hog
from hogtrack.golfers.stage import CENTRE, COLUMNS, GOLFER_HEIGHT, ROWS
from hogtrack.result import View
from hogtrack.tracking.predictor import predict
from hogtrack.trees import PER_LOGIT, Classifier, Window

BLOCK = 36  # values in a block of HOG
CHANGE, OFFSET = BLOCK, 2 * BLOCK  # the first planes of HOG_i - HOG_i-1 and of X_i - X_0
PLANES = OFFSET + 2
REACH = 3
SEARCHABLE = Window(REACH, REACH, COLUMNS - REACH - 1, ROWS - REACH - 1)


class Target(NamedTuple):
    """The hands or the club. With the stage's cells, 6 and 5 blocks give the paper's 2594 and 1802 values."""

    blocks: int
    search: int  # cells on each side of the prediction
    qualifies: float  # log odds, for a patch in the window
    suffices: float  # log odds at which the predicted patch is taken with no search

    @property
    def places(self) -> Ints:
        """The plane, dy and dx of each value of the descriptor."""
        dy, dx, plane = np.indices((self.blocks, self.blocks, BLOCK)).reshape(3, -1)
        patch = np.column_stack([plane, dy - REACH, dx - REACH])
        return np.vstack([patch, patch + np.array([CHANGE, 0, 0]), [(OFFSET, 0, 0), (OFFSET + 1, 0, 0)]])

    @property
    def centre(self) -> float:
        """From a cell's corner to the centre of its patch."""
        return (self.blocks + 1) / 2 - REACH


HANDS, CLUB = Target(6, 32, 0.0, 8.0), Target(5, 48, 0.0, 8.0)


def first_windows(view: View) -> tuple[Window, Window]:
    """Where a right-hander's hands and club are at address, from the body box."""
    # In heights from the stance. Down the line, these are the paper's equations 1 and 2 for a body
    # 0.43 heights wide; face-on, they cover the corpus.
    sides = [(-0.15, -0.1, 0.15, 0.25), (-0.25, 0.3, 0.25, 0.72)]
    if view != "face-on":
        sides = [(0.025, -0.1, 0.39, 0.3), (0.155, 0.3, 0.78, 0.6)]
    hands, club = (SEARCHABLE.clipped(*(np.array(box) * GOLFER_HEIGHT + 2 * CENTRE)) for box in sides)
    return hands, club


def descriptor_planes(luma: Bytes) -> Bytes:
    """A stage's HOG as bytes from 64 to 191, twice over, and room for the offset."""
    planes = np.full((PLANES, ROWS - 1, COLUMNS - 1), 128, np.uint8)
    planes[:CHANGE] = planes[CHANGE:OFFSET] = hog(luma, CELL).transpose(2, 0, 1) * 127 + 64.5
    return planes


def set_origin(planes: Bytes, x: int, y: int) -> None:
    planes[OFFSET] = np.arange(COLUMNS - 1) - x + 128
    planes[OFFSET + 1] = np.arange(ROWS - 1)[:, None] - y + 128


def track_object(
    lumas: Sequence[Bytes], visible: Sequence[Window], target: Target, model: Classifier, first_window: Window
) -> Floats:
    """Rows of x, y and log odds for each stage; NaN where nothing qualifies and the frame is skipped."""
    found = np.full((len(lumas), 3), np.nan)
    trail: list[tuple[float, float, float]] = []
    plane, dy, dx = model.places
    is_change = (plane >= CHANGE) & (plane < OFFSET)
    thresholds, origin = model.thresholds, (0, 0)
    for index, luma in enumerate(lumas):
        planes, searchable = descriptor_planes(luma), SEARCHABLE.clipped(*visible[index])
        if trail:
            set_origin(planes, *origin)
            x, y = np.rint(
                np.clip(predict(trail, len(trail)), searchable[:2], np.subtract(searchable[2:], 1))
            )
            tries = [(0, target.suffices), (target.search, target.qualifies)]
            windows = [
                (searchable.clipped(x - far, y - far, x + far + 1, y + far + 1), least)
                for far, least in tries
            ]
        else:
            planes[CHANGE:] = 128  # nothing has changed or moved yet
            windows = [(searchable.clipped(*first_window), -np.inf)]
        for window, least in windows:
            scores = model.scan(planes, window, thresholds)
            if scores.size and scores.max() >= least * PER_LOGIT:
                row, column = divmod(int(scores.argmax()), scores.shape[1])
                x, y = window.left + column, window.top + row
                origin = origin if trail else (x, y)
                trail.append((len(trail), x, y))  # as in equation 4, skipped frames do not count
                found[index] = x + target.centre, y + target.centre, scores.max() / PER_LOGIT
                # now - before > t is now > t + before, so the change is read in place as well.
                shifts = np.where(is_change, planes[plane % BLOCK, y + dy, x + dx].astype(int) - 128, 0)
                thresholds = (model.thresholds + shifts).clip(0, 255).astype(np.uint8)
                break
    return found


def track_swing(
    lumas: Sequence[Bytes],
    visible: Sequence[Window],
    models: Sequence[Classifier],
    view: View,
    left_handed: bool,
) -> Floats:
    """(stages, hands and club, x and y and score) from address on. A left-hander is tracked in a mirror."""
    if left_handed:
        lumas = [luma[:, ::-1] for luma in lumas]
        visible = [
            Window(COLUMNS - right, top, COLUMNS - left, bottom) for left, top, right, bottom in visible
        ]
    parts = zip((HANDS, CLUB), models, first_windows(view), strict=True)
    found = np.stack([track_object(lumas, visible, *part) for part in parts], axis=1)
    if left_handed:
        found[..., 0] = COLUMNS - found[..., 0]
    return found
