"""The features of a possible club: a pair of hands and head, and the shaft between them."""

import numpy as np

from hogtrack import _kernels
from hogtrack.arrays import Bytes, Floats
from hogtrack.features.channels import CELL, MAGNITUDE, ORIENTATIONS, ORIENTED
from hogtrack.golfers.stage import CENTRE
from hogtrack.tracking import evidence as planes
from hogtrack.tracking.evidence import Evidence
from hogtrack.trees import new_table

_SHOULDERS = (CENTRE[0], CENTRE[1] - 14)  # about where the arms hang from

# First and last fraction of the way from hands to head, points averaged, cells along, cells across.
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
_UNTURNED = [planes.CONTRAST, MAGNITUDE, planes.WARMTH, planes.MOTION, planes.FOREGROUND, planes.CHANGE]
# For a shaft in each direction, the planes to read: also gradients along it and across it.
SOURCES = np.array(
    [
        _UNTURNED
        + [
            first + (bin + turn) % ORIENTATIONS
            for first in (ORIENTED, planes.MOTION_ORIENTED)
            for turn in (0, 3)
        ]
        for bin in range(ORIENTATIONS)
    ],
    np.int32,
)
SHAFT_END = _kernels.SHAFT_FEATURE_COUNT
RAYS_END = SHAFT_END + len(PROBES) * SOURCES.shape[1]
FEATURES = RAYS_END + 12


def pair_features(evidence: Evidence, ends: Floats) -> Bytes:
    """A table with a column for each row of `ends`: x, y of the hands, then of the head, in cells."""
    count = len(ends)
    table = new_table(FEATURES, count)
    _kernels.shaft_features(evidence.images, ends * np.float32(CELL), evidence.turned, table[:SHAFT_END])
    hands, head = ends.view(np.complex64).T
    shaft, arms, head_place = head - hands, hands - complex(*_SHOULDERS), head - complex(*_SHOULDERS)
    bins = np.rint(np.angle(shaft) * (ORIENTATIONS / np.pi)).astype(int) % ORIENTATIONS
    _kernels.ray_features(evidence.planes, ends, PROBES, SOURCES[bins], table[SHAFT_END:RAYS_END])

    side = np.copysign(2, arms.real)  # a swing and its mirror image get the same numbers
    cock = np.angle(shaft * arms.conj()) * 20
    geometry = (
        *(side * part.real for part in (arms, shaft, head_place)),
        *(2 * part.imag for part in (arms, shaft, head_place)),
        2 * abs(shaft),
        2 * abs(head_place),
        side * cock,
        2 * abs(cock),
        np.angle(side * shaft.real + 2j * shaft.imag) * 40,
    )
    table[RAYS_END:-1, :count] = (np.array(geometry) + 128).clip(0, 255)
    table[-1] = evidence.planes[planes.PACE, 0, 0]
    return table
