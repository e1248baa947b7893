"""How far the camera moved between two crops of a golfer."""

import numpy as np

from hogtrack import _kernels
from hogtrack.arrays import Bytes, Floats, Ints

TILE = 32
REACH = 12
_MOST_DISCORD = 1.5  # pixels
_LEAST_EVIDENCE = 0.4  # the summed sharpness of tiles, below which a scene is too bare to tell


def camera_shift(image: Bytes, reference: Bytes, corners: Ints) -> tuple[float, float, bool]:
    """Where the reference's scenery lies in the image, by a vote of the tiles at `corners`.

    The last value says whether they agree. They do not while the camera zooms or rolls.
    """
    if not len(corners):
        return 0.0, 0.0, True
    votes = np.empty((len(corners), 4), np.float32)
    _kernels.match_tiles(image, reference, corners, REACH, votes)
    dx, dy = _median(votes[:, 0], votes[:, 2]), _median(votes[:, 1], votes[:, 3])
    discord = _median(abs(votes[:, 0] - dx), votes[:, 2]) + _median(abs(votes[:, 1] - dy), votes[:, 3])
    return dx, dy, discord < _MOST_DISCORD


def _median(shifts: Floats, weights: Floats) -> float:
    order = shifts.argsort(kind="stable")
    running = weights[order].cumsum()
    if running[-1] < _LEAST_EVIDENCE:
        return 0.0
    return float(shifts[order[running.searchsorted(running[-1] / 2)]])
