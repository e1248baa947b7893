"""Vectors, curves and the camera.

World units are metres, with the origin between the feet: x points at the target, y up, z at the ball.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

Array = np.ndarray
X, Y, Z = np.eye(3)


def unit(vectors: Array) -> Array:
    return vectors / np.sqrt((vectors * vectors).sum(axis=-1, keepdims=True) + 1e-18)


def cross(a: Array, b: Array) -> Array:
    """Several times faster than np.cross on small arrays."""
    return a[..., [1, 2, 0]] * b[..., [2, 0, 1]] - a[..., [2, 0, 1]] * b[..., [1, 2, 0]]


def across(vectors: Array, axis: Array) -> Array:
    """The direction of the part of `vectors` that is square to the unit vector `axis`."""
    return unit(vectors - (vectors * axis).sum(axis=-1, keepdims=True) * axis)


def body_axes(up: Array, turn_degrees: float) -> Array:
    """Rows left, up and front of a body part that has turned away from the target about `up`."""
    up, turn = unit(up), np.radians(turn_degrees)
    square = across(X, up)
    left = np.cos(turn) * square + np.sin(turn) * cross(square, up)
    return np.array([left, up, cross(left, up)])


def spline(knots: Array, values: Array, at: ArrayLike, *, rest_at_ends: bool = False) -> Array:
    """A cubic Hermite curve through the rows of `values`, constant beyond its ends."""
    slopes = np.gradient(values, knots, axis=0)
    if rest_at_ends:
        slopes[[0, -1]] = 0
    at = np.clip(at, knots[0], knots[-1])
    i = np.minimum(np.searchsorted(knots, at, side="right") - 1, len(knots) - 2)
    span = (knots[i + 1] - knots[i])[..., None]
    t = (at - knots[i])[..., None] / span
    bulge = span * t * (1 - t) * ((1 - t) * slopes[i] - t * slopes[i + 1])
    return values[i] + (values[i + 1] - values[i]) * t * t * (3 - 2 * t) + bulge


def middle_joint(root: Array, tip: Array, upper: float, lower: float, bend: Array) -> Array:
    """The elbow or knee between two bones of the given lengths, pushed towards `bend`."""
    reach, axis = float(np.linalg.norm(tip - root)), unit(tip - root)
    along = min((reach**2 + upper**2 - lower**2) / (2 * reach), upper)
    # A limb never quite locks, which also keeps its plane defined.
    aside = max(np.sqrt(upper**2 - along**2), 0.012)
    return root + max(along, reach * upper / (upper + lower)) * axis + aside * across(bend, axis)


@dataclass(frozen=True)
class Camera:
    """A pinhole camera. Pixel centres have whole coordinates."""

    position: Array
    axes: Array  # rows right, down and forward
    focal: float = 1.0
    centre: tuple[float, float] = (0.0, 0.0)
    size: tuple[int, int] = (0, 0)

    @classmethod
    def aimed(cls, position: Array, target: Array, *, mirrored: bool = False) -> "Camera":
        forward = unit(target - position)
        right = unit(cross(forward, Y))
        return cls(position, np.array([-right if mirrored else right, cross(forward, right), forward]))

    def project(self, points: Array) -> Array:
        """Pixel x, pixel y and depth of each point."""
        seen = (points - self.position) @ self.axes.T
        seen[..., :2] = seen[..., :2] / seen[..., 2:] * self.focal + self.centre
        return seen

    def rays(self) -> Array:
        """The direction through each pixel, as (height, width, 3)."""
        x, y = np.meshgrid(np.arange(self.size[0]), np.arange(self.size[1]))
        return np.dstack([x - self.centre[0], y - self.centre[1], np.full(x.shape, self.focal)]) @ self.axes
