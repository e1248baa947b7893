"""The features of possible hands: whether arms lead to them, and whether the body's pose allows them."""

import numpy as np

from hogtrack import _kernels
from hogtrack.arrays import Bytes, Floats
from hogtrack.features.channels import MAGNITUDE
from hogtrack.golfers.stage import COLUMNS, ROWS
from hogtrack.tracking import evidence as planes
from hogtrack.tracking.evidence import Evidence
from hogtrack.tracking.rays import SHOULDERS, SOURCES
from hogtrack.trees import new_table

_PROBES = np.array(
    [(start, start + 0.3, 4, 0, across) for start in (0.1, 0.5) for across in range(-6, 7, 2)]
    + [(1, 1, 1, along, across) for along in range(-8, 9, 2) for across in range(-6, 7, 2)],
    np.float32,
)
_SOURCES = SOURCES + planes.BLURRED
# The upper body at a glance. Columns are symmetric about the stance, so reversing them is a mirror.
_WIDE = planes.WIDE + np.array([MAGNITUDE, planes.WARMTH, planes.MOTION, planes.FOREGROUND])
_BODY = (_WIDE[:, None, None] * ROWS + np.arange(22, 68, 5)[:, None]) * COLUMNS + np.arange(34, 70, 5)
_SIDES = np.column_stack([_BODY.ravel(), _BODY[..., ::-1].ravel()])
_RAYS_END = len(_PROBES) * SOURCES.shape[1]
FEATURES = _RAYS_END + _BODY.size + _kernels.ARM_GEOMETRY_COUNT + 1


def arm_features(evidence: Evidence, hands: Floats) -> Bytes:
    """A table with a column for each row (x, y) of `hands`."""
    count = len(hands)
    table, ends = new_table(FEATURES, count), np.empty((count, 4), np.float32)
    ends[:, :2], ends[:, 2:] = (SHOULDERS.real, SHOULDERS.imag), hands[:, :2]
    _kernels.ray_features(evidence.planes, ends, _PROBES, _SOURCES, table[:_RAYS_END])
    _kernels.arm_geometry(evidence.planes.take(_SIDES), ends, table[_RAYS_END:-1])
    table[-1] = evidence.planes[planes.PACE, 0, 0]
    return table
