"""Aggregated channel features (Dollar et al., 2014) and their fast pyramid."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from hogtrack import _kernels
from hogtrack.arrays import Bytes, Ints
from hogtrack.features.hog import histograms, orientation_edges
from hogtrack.picture import AnyPicture, Region

CELL = 4  # as in cext/kernels.h
ORIENTATIONS = 6
Y, U, V, MAGNITUDE, ORIENTED = range(5)
CHANNELS = ORIENTED + ORIENTATIONS
LEVELS_PER_OCTAVE = 5
_MIDDLE = LEVELS_PER_OCTAVE // 2  # the level whose channels are really computed

# Bins centre on 0, 30, ... 150 degrees. No edge lies on a diagonal, where ties would break mirroring.
_EDGES = orientation_edges([15, 44.9, 75, 105, 135.1, 165])
# The magnitude channel grows by this power of the factor by which an image is shrunk.
_MAGNITUDE_POWER = 0.2


def fill_gradients(image: Bytes, out: Bytes) -> None:
    """Write the gradient magnitude, then each locally normalised orientation, into seven planes."""
    _kernels.gradient_channels(histograms(image, CELL, _EDGES, ORIENTATIONS), CELL, out)


def fill_channels(luma: Bytes, chroma: tuple[Bytes, Bytes], out: Bytes) -> None:
    """Write the ten ACF channels, given brightness by pixel and colour by cell."""
    _kernels.pool(luma, out[Y])
    out[U], out[V] = chroma
    fill_gradients(luma, out[MAGNITUDE:CHANNELS])


def channels(picture: AnyPicture, region: Region, cells: tuple[int, int]) -> Bytes:
    """The ACF channels of a region, as (10, cell rows, cell columns): Y, U, V, magnitude, orientations."""
    out = np.empty((CHANNELS, *cells), np.uint8)
    fill_channels(
        picture.luma(region, (cells[0] * CELL, cells[1] * CELL)), picture.chroma(region, cells), out
    )
    return out


class Level(NamedTuple):
    """One scale of a pyramid. `planes` holds the channels, then the same blurred."""

    planes: Bytes
    x: float  # where the first cell starts, in the picture's pixels
    y: float
    cell_width: float
    cell_height: float


def pyramid(picture: AnyPicture, smallest: float, largest: float, margin: int) -> Iterator[Level]:
    """Levels whose cells are from `smallest` to `largest` pixels high, with `margin` cells of padding.

    Channels are computed once an octave, at once, so the picture is not kept. They are resampled for the
    scales on either side as those are asked for.
    """
    count = math.floor(LEVELS_PER_OCTAVE * math.log2(largest / smallest)) + 1
    octaves = []
    for first in range(0, count, LEVELS_PER_OCTAVE):
        high = smallest * 2 ** ((first + _MIDDLE) / LEVELS_PER_OCTAVE)
        wide = high / picture.pixel_aspect
        rows, columns = (
            math.ceil(cells) + 2 * margin for cells in (picture.height / high, picture.width / wide)
        )
        region = Region(-margin * wide, -margin * high, columns * wide, rows * high)
        octaves.append(Level(channels(picture, region, (rows, columns)), region.x, region.y, wide, high))
    steps = (divmod(level, LEVELS_PER_OCTAVE) for level in range(count))
    return (_shrunk(octaves[octave], 2 ** ((step - _MIDDLE) / LEVELS_PER_OCTAVE)) for octave, step in steps)


def _shrunk(octave: Level, shrink: float) -> Level:
    """The channels as they would be in an image `shrink` times smaller."""
    rows, columns = (round(side / shrink) for side in octave.planes.shape[1:])
    planes = np.empty((2 * CHANNELS + 1, rows, columns), np.uint8)  # the spare lets vectors read past the end
    _kernels.resample(octave.planes, 0, 0, columns * shrink, rows * shrink, planes[:CHANNELS])
    _kernels.amplify(planes[MAGNITUDE], round(256 * shrink**_MAGNITUDE_POWER))
    _kernels.smooth(planes[:CHANNELS], 1, planes[CHANNELS:-1])
    return Level(planes, octave.x, octave.y, octave.cell_width * shrink, octave.cell_height * shrink)


def mirrored_planes(count: int) -> Ints:
    """For planes that start with the ACF channels, which one each becomes in a mirror."""
    order = np.arange(count)
    order[ORIENTED + 1 : CHANNELS] = np.arange(CHANNELS - 1, ORIENTED, -1)
    return order
