"""Cascaded regression of a shape: trees that move points by what the planes show about them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from hogtrack import _kernels
from hogtrack.arrays import Bytes, Floats, Ints
from hogtrack.trees import check_array

OUTPUTS = 32  # x and y of up to 16 points


def shape_table(planes: Bytes, shapes: Floats, probes: Floats, known: Bytes) -> Bytes:
    """A row for each shape: its probes, then what is `known` beforehand, its own points, and a zero."""
    points = (shapes.reshape(len(shapes), -1) * 3).clip(0, 255)
    table = np.zeros((len(shapes), len(probes) + known.shape[1] + points.shape[1] + 1), np.uint8)
    _kernels.shape_features(planes, shapes, probes, table)
    table[:, len(probes) : -1] = np.hstack([known, points])
    return table


@dataclass
class ShapeStage:
    """One stage of a cascade.

    A probe (plane, a, b, mix, dx, dy) reads a plane between points a and b. A node (i, j, threshold)
    tests the difference of two columns of `shape_table`. Leaves, times `scale`, move the points.
    """

    probes: Floats
    nodes: Ints
    leaves: Ints
    scale: Floats

    def __post_init__(self) -> None:
        check_array("probes", self.probes, np.float32, (-1, 6))
        check_array("nodes", self.nodes, np.int16, (-1, -1, 3))
        check_array("leaves", self.leaves, np.int8, (len(self.nodes), self.nodes.shape[1] + 1, OUTPUTS))
        check_array("scale", self.scale, np.float32, (1,))

    def check_reach(self, planes: int, points: int, known: int) -> None:
        """Raise ValueError unless the stage can run on such inputs. The kernels do the checking."""
        shapes = np.zeros((1, points, 2), np.float32)
        self.apply(np.zeros((1, planes, 1, 1), np.uint8), shapes, np.zeros((1, known), np.uint8))

    def moves(self, table: Bytes) -> Floats:
        sums = np.empty((len(table), OUTPUTS), np.int32)
        _kernels.regress(table, self.nodes, self.leaves, sums)
        return sums.astype(np.float32) * self.scale

    def apply(self, planes: Bytes, shapes: Floats, known: Bytes) -> Floats:
        """The shapes (count, points, 2), moved. Shape i lies in `planes[i]`."""
        moves = self.moves(shape_table(planes, shapes, self.probes, known))
        return shapes + moves[:, : shapes[0].size].reshape(shapes.shape)


def fit_shapes(planes: Bytes, shapes: Floats, known: Bytes, stages: Sequence[ShapeStage]) -> Floats:
    for stage in stages:
        shapes = stage.apply(planes, shapes, known)
    return shapes
