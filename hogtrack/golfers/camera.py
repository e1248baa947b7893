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
    (dx, discord_x), (dy, discord_y) = _vote(votes, 0), _vote(votes, 1)
    return dx, dy, discord_x + discord_y < _MOST_DISCORD


def _vote(votes: Floats, axis: int) -> tuple[float, float]:
    """The median shift along an axis, and the median distance from it."""
    shift, evidence = _kernels.weighted_median(votes, axis, axis + 2, 0, False)
    if evidence < _LEAST_EVIDENCE:
        return 0.0, 0.0
    return shift, _kernels.weighted_median(votes, axis, axis + 2, shift, True)[0]
