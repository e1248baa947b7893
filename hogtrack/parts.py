"""The tracker's parts, for use on their own. docs/parts.md shows each of them.

Images are uint8 arrays: grey (height, width), or BGR (height, width, 3) as OpenCV reads them.
"""

from typing import Literal

import numpy as np

from hogtrack.arrays import Bytes, Floats
from hogtrack.features import channels
from hogtrack.features.channels import CELL
from hogtrack.features.hog import descriptor, hog
from hogtrack.golfers import detector
from hogtrack.golfers.detector import Detection, Stance
from hogtrack.golfers.stage import GOLFER_HEIGHT
from hogtrack.model_files import load_models
from hogtrack.picture import Region, as_picture
from hogtrack.tracking import paper
from hogtrack.tracking.predictor import predict
from hogtrack.trees import Classifier

__all__ = [
    "Classifier",
    "Detection",
    "Recogniser",
    "Stance",
    "acf_channels",
    "descriptor",
    "detect_golfers",
    "hog",
    "predict",
]


def acf_channels(image: Bytes) -> Bytes:
    """The ACF channels, of shape (10, height // 4, width // 4).

    They are Y, U, V, the gradient's magnitude, and gradients at 0, 30, ... 150 degrees. ACF itself has LUV.
    """
    picture = as_picture(image)
    rows, columns = picture.height // CELL, picture.width // CELL
    if not rows or not columns:
        raise ValueError(f"channels need an image of at least {CELL}x{CELL} pixels")
    return channels.channels(picture, Region(0, 0, columns * CELL, rows * CELL), (rows, columns))


def detect_golfers(image: Bytes) -> list[Detection]:
    """The likely golfers, best first. A score is log odds: under 0 it is more likely something else."""
    return detector.detect_golfers(as_picture(image), load_models()["golfer"][0])


class Recogniser:
    """The shipped AdaBoost model of the paper's descriptor, for a right-hander's hands or club head.

    Scale frames so that the golfer is `golfer_height` pixels high, and take their `hog` with cells of
    `cell`. A patch is `patch` pixels square, and offsets are in pixels.
    """

    cell = CELL
    golfer_height = GOLFER_HEIGHT * CELL

    def __init__(self, target: Literal["hands", "club"]) -> None:
        if target not in ("hands", "club"):
            raise ValueError(f"the target is 'hands' or 'club', not {target!r}")
        layout, in_place = (
            (paper.HANDS, paper.CLUB)[target == "club"],
            load_models()["paper"][target == "club"],
        )
        self.patch = (layout.blocks + 1) * CELL
        # The shipped trees read planes in place. Here each reads the same value from a descriptor.
        index = {place: i for i, place in enumerate(map(tuple, layout.places.tolist()))}
        places = np.zeros_like(in_place.places)
        places[0].flat = [index[place] for place in map(tuple, in_place.places.reshape(3, -1).T.tolist())]
        self.classifier = Classifier(places, in_place.thresholds, in_place.leaves, in_place.floors)
        self._length = len(index)

    def log_odds(self, descriptors: Floats) -> Floats:
        """For each row of `descriptors`, the log odds that its patch shows the target."""
        if np.shape(descriptors)[1:] != (self._length,):
            raise ValueError(f"rows of {self._length} values are needed, from patches of {self.patch} pixels")
        now, change, offset = np.split(np.asarray(descriptors), [self._length // 2 - 1, -2], axis=1)
        levels = np.hstack([now * 127 + 64, change * 127 + 128, offset / CELL + 128])
        return self.classifier.log_odds_of_rows(np.rint(levels).clip(0, 255).astype(np.uint8))
