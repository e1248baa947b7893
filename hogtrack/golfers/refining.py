"""A closer look at a detected golfer, which corrects the place and the height."""

from collections.abc import Sequence

import numpy as np

from hogtrack import _kernels
from hogtrack.arrays import Bytes, Floats
from hogtrack.features.channels import CHANNELS, channels
from hogtrack.golfers.detector import Stance
from hogtrack.picture import Picture, Region
from hogtrack.shapes import ShapeStage

PLANES = 2 * CHANNELS
_CELLS, _HEIGHT = (48, 32), 28  # the patch, and the golfer in it
_CENTRE = np.array(_CELLS[::-1]) / 2
_UPRIGHT = np.array([(0, -0.5), (0, 0.4)])  # two points: the top of the head, and the ankles
FIRST_SHAPE = (_CENTRE + _HEIGHT * _UPRIGHT).astype(np.float32)


def stance_planes(picture: Picture, stance: Stance) -> Bytes:
    """The channels about a stance, then the same blurred."""
    size = np.array([1 / picture.pixel_aspect, 1]) * stance.height / _HEIGHT
    planes = np.empty((PLANES, *_CELLS), np.uint8)
    planes[:CHANNELS] = channels(
        picture, Region(*(stance[:2] - _CENTRE * size), *(2 * _CENTRE * size)), _CELLS
    )
    _kernels.smooth(planes[:CHANNELS], 1, planes[CHANNELS:])
    return planes


def shape_of(truth: Stance, guess: Stance) -> Floats:
    """Where the true stance's points lie in the patch about a guess."""
    return _CENTRE + (truth.height * _UPRIGHT + truth[:2] - guess[:2]) * _HEIGHT / guess.height


def refine_stance(picture: Picture, stance: Stance, stages: Sequence[ShapeStage]) -> Stance:
    planes, shapes = stance_planes(picture, stance)[None], FIRST_SHAPE[None]
    for stage in stages:
        shapes = stage.apply(planes, np.zeros(1, np.int32), shapes, np.zeros((1, 0), np.uint8))
    head, ankles = (shapes[0] - _CENTRE) * stance.height / _HEIGHT
    height = float(np.clip((ankles[1] - head[1]) / 0.9, stance.height / 2, stance.height * 2))
    return Stance(
        stance.x + float(ankles[0]) / picture.pixel_aspect, stance.y + float(ankles[1]) - 0.4 * height, height
    )
