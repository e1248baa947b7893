"""Features read along a ray, in its own frame, so that a club or an arm looks alike at any angle.

A probe is its first and last fraction of the ray, its count of points, and cells along and across.
"""

import numpy as np

from hogtrack.features.channels import MAGNITUDE, ORIENTATIONS, ORIENTED
from hogtrack.golfers.stage import CENTRE
from hogtrack.tracking import evidence as planes

SHOULDERS = complex(CENTRE[0], CENTRE[1] - 14)  # about where the arms hang from

_UNTURNED = [planes.CONTRAST, MAGNITUDE, planes.WARMTH, planes.MOTION, planes.FOREGROUND, planes.CHANGE]
_TURNED = [(first, turn) for first in (ORIENTED, planes.MOTION_ORIENTED) for turn in (0, ORIENTATIONS // 2)]
# For a ray in each direction, the planes to read: these, then gradients along it and across it.
SOURCES = np.array(
    [
        _UNTURNED + [first + (bin + turn) % ORIENTATIONS for first, turn in _TURNED]
        for bin in range(ORIENTATIONS)
    ],
    np.int32,
)
