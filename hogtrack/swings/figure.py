"""A coarse description of the whole body, which shows the phase even where the club does not."""

import numpy as np

from hogtrack.arrays import Bytes
from hogtrack.features.channels import CHANNELS, MAGNITUDE, mirrored_planes
from hogtrack.golfers.stage import COLUMNS, ROWS
from hogtrack.tracking.evidence import BLURRED, CHANGE, MOTION

_PLANES = np.array([*range(MAGNITUDE, CHANNELS), MOTION, CHANGE])
_ROWS, _COLUMNS = np.arange(22, 86, 4), np.arange(32, 72, 3)  # the columns are symmetric about the stance
_OFFSETS = ((BLURRED + _PLANES[:, None, None]) * ROWS + _ROWS[:, None]) * COLUMNS + _COLUMNS
_REORDERED = np.searchsorted(_PLANES, mirrored_planes(CHANGE + 1)[_PLANES])

SIZE = _OFFSETS.size
MIRRORED = np.arange(SIZE).reshape(_OFFSETS.shape)[_REORDERED, :, ::-1].ravel()  # its order in a mirror


def describe_figure(planes: Bytes) -> Bytes:
    return planes.take(_OFFSETS.ravel())
