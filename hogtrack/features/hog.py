"""Histograms of oriented gradients, and the paper's spatio-temporal descriptor."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from hogtrack import _kernels
from hogtrack.arrays import Bytes, Floats, Ints

_RATIO_UNIT = 2048  # as in cext/kernels.h


def orientation_edges(degrees: Sequence[float] | Floats) -> Ints:
    """Rising angles between bins, as the fixed-point cotangents that the kernel compares."""
    return np.floor(_RATIO_UNIT / np.tan(np.radians(degrees)) + 1e-6).astype(np.int16)


def histograms(image: Bytes, cell: int, edges: Ints, bins: int) -> Ints:
    """Gradient magnitude, in eighths of a grey level, summed into (bins, cell rows, cell columns)."""
    sums = np.empty((bins, image.shape[0] // cell, image.shape[1] // cell), np.int32)
    _kernels.histograms(np.ascontiguousarray(image), cell, edges, sums)
    return sums


def hog(image: Bytes, cell: int = 8, bins: int = 9) -> Floats:
    """Dense HOG of a grey image, of shape (block rows, block columns, 4 * bins).

    Blocks are 2x2 cells, one cell apart, scaled to unit length. A pixel votes for one bin and one
    cell, as in scikit-image with `block_norm="L2"`; OpenCV shares votes between neighbours.
    """
    if not (1 <= cell <= 16 and 2 <= bins <= 18):
        raise ValueError("HOG takes cells of 1 to 16 pixels, and 2 to 18 bins")
    if image.ndim != 2 or image.dtype != np.uint8 or min(image.shape) < 2 * cell:
        raise ValueError(f"HOG needs a grey uint8 image of at least {2 * cell}x{2 * cell} pixels")
    sums = histograms(image, cell, orientation_edges(np.arange(1, bins) * 180 / bins), bins)
    blocks = np.empty((4 * bins, sums.shape[1] - 1, sums.shape[2] - 1), np.float32)
    _kernels.hog_blocks(sums, blocks)
    return blocks.transpose(1, 2, 0)


def descriptor(now: Floats, before: Floats, offset: ArrayLike) -> Floats:
    """[HOG_i, HOG_i - HOG_i-1, X_i - X_0], given the `hog` of an object's patch in this frame and the last.

    That is 2594 values for 63-pixel patches with cells of 9, and 1802 for 48 with cells of 8. `now` and
    `offset` may have a first axis of many candidates, and then so has the result.
    """
    if now.ndim < 3 or now.shape[-3:] != before.shape[-3:]:
        raise ValueError("both patches must be HOG of one shape: (block rows, block columns, values)")
    many, length = now.shape[:-3], math.prod(now.shape[-3:])
    parts = now.reshape(*many, length), (now - before).reshape(*many, length)
    return np.concatenate([*parts, np.broadcast_to(offset, (*many, 2))], axis=-1, dtype=np.float32)
