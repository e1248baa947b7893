"""The features of a possible club: a pair of hands and head, and the shaft between them."""

import numpy as np

from hogtrack import _kernels
from hogtrack.arrays import Bytes, Floats
from hogtrack.features.channels import CELL
from hogtrack.tracking import evidence as planes
from hogtrack.tracking.evidence import Evidence
from hogtrack.tracking.rays import SHOULDERS, SOURCES, fill_ray_features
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
SHAFT_END = _kernels.SHAFT_FEATURE_COUNT
RAYS_END = SHAFT_END + len(PROBES) * SOURCES.shape[1]
FEATURES = RAYS_END + 14


def pair_features(evidence: Evidence, ends: Floats) -> Bytes:
    """A table with a column for each row of `ends`: x, y of the hands, then of the head, in cells."""
    count = len(ends)
    table = new_table(FEATURES, count)
    _kernels.shaft_features(evidence.images, ends * np.float32(CELL), evidence.turned, table[:SHAFT_END])
    hands, head = ends.view(np.complex64).T
    shaft, arms, head_place = head - hands, hands - SHOULDERS, head - SHOULDERS
    fill_ray_features(evidence.planes, ends, PROBES, SOURCES, table[SHAFT_END:RAYS_END])

    side = np.copysign(2, arms.real)  # a swing and its mirror image get the same numbers
    cock = np.angle(shaft * arms.conj()) * 20
    # How far the picture goes on past the head tells a head from a shaft that runs out of it.
    left, top, right, bottom = evidence.visible
    room_across = np.where(shaft.real < 0, head.real - left, right - head.real)
    room_down = np.where(shaft.imag < 0, head.imag - top, bottom - head.imag)
    room = np.minimum(room_across / (abs(shaft.real) + 0.01), room_down / (abs(shaft.imag) + 0.01)) * abs(
        shaft
    )
    geometry = (
        16 * room - 128,
        4 * (room + abs(shaft)) - 128,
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
