"""The features of a possible club: a pair of hands and head, and the shaft between them."""

import numpy as np

from hogtrack import _kernels
from hogtrack.arrays import Bytes, Floats
from hogtrack.features.channels import CELL
from hogtrack.tracking import evidence as planes
from hogtrack.tracking.evidence import Evidence
from hogtrack.tracking.rays import SHOULDERS, SOURCES
from hogtrack.trees import new_table

# From the hands to the head: beside the shaft, about the head, about the hands, and along the whole.
PROBES = np.array(
    [
        (start, start + 0.2, 4, 0, across)
        for start in (0.15, 0.42, 0.69)
        for across in (-4, -2, -1, 0, 1, 2, 4)
    ]
    + [(1, 1, 1, along, across) for along in (-3, -1.5, 0, 1.5, 3, 5) for across in (-3, -1.5, 0, 1.5, 3)]
    + [(0, 0, 1, along, across) for along in (-5, -2.5, 0, 2, 4) for across in (-2, 0, 2)]
    + [(0.15, 0.9, 12, 0, 0)],
    np.float32,
)
SHAFT_SEGMENTS = 10  # as in cext/kernels.h
SHAFT_END = _kernels.SHAFT_FEATURE_COUNT
RAYS_END = SHAFT_END + len(PROBES) * SOURCES.shape[1]
FEATURES = RAYS_END + _kernels.CLUB_GEOMETRY_COUNT + 1


def pair_features(evidence: Evidence, ends: Floats) -> Bytes:
    """A table with a column for each row of `ends`: x, y of the hands, then of the head, in cells."""
    table, visible = new_table(FEATURES, len(ends)), np.array(evidence.visible, np.float32)
    _kernels.shaft_features(evidence.images, ends * np.float32(CELL), evidence.turned, table[:SHAFT_END])
    _kernels.ray_features(evidence.planes, ends, PROBES, SOURCES, table[SHAFT_END:RAYS_END])
    _kernels.club_geometry(ends, SHOULDERS.real, SHOULDERS.imag, visible, table[RAYS_END:-1])
    table[-1] = evidence.planes[planes.PACE, 0, 0]
    return table


def shaft_ridges(evidence: Evidence, ends: Floats) -> Bytes:
    """For one pair, the ridge's strength in each of the three images and each segment of the shaft."""
    features = pair_features(evidence, np.array([ends], np.float32))[: SHAFT_END - 3, 0]
    return features.reshape(3, -1)[:, :SHAFT_SEGMENTS]
