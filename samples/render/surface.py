"""Tubes of varying section, the one shape that everything is built from, and their pixels."""

from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np
from numpy.typing import ArrayLike

from .geometry import Array, Camera, across, cross, spline, unit


@dataclass(frozen=True)
class Surface:
    """A grid of vertices: rings along the tube by steps around it. Colours are linear RGB."""

    points: Array
    normals: Array
    radii: Array
    colour: Array
    gloss: float


@cache
def _ring_weights(sections: int, rings: int) -> Array:
    return spline(np.arange(sections), np.eye(sections), np.linspace(0, sections - 1, rings))


@cache
def _creases(rings: int, steps: int) -> Array:
    coarse = np.random.default_rng(rings).normal(size=(rings // 2, 6))
    field = cv2.resize(coarse, (steps, rings), interpolation=cv2.INTER_CUBIC)
    return field * np.sin(np.linspace(0, np.pi, steps)) ** 2  # fades out so that the seam stays shut


def tube(
    centres: ArrayLike,
    side: ArrayLike,
    radii: ArrayLike,
    colour: Array,
    *,
    creases: float = 0.0,
    gloss: float = 0.0,
    steps: int = 21,
) -> Surface:
    """A smooth tube through `centres`. Each radius is a number, or a pair along and square to `side`."""
    centres = np.asarray(centres)
    weights = _ring_weights(len(centres), 5 * len(centres))
    path = weights @ centres
    radius = np.maximum(weights @ np.reshape(radii, (len(centres), -1)), 1e-4)[:, None]
    tangent = unit(np.gradient(path, axis=0))
    first = across(weights @ np.broadcast_to(side, centres.shape), tangent)
    angle = np.linspace(0, 2 * np.pi, steps)[:, None]
    spokes = np.cos(angle) * first[:, None] * radius[..., :1]
    spokes += np.sin(angle) * cross(tangent, first)[:, None] * radius[..., -1:]
    if creases:
        spokes += creases * _creases(len(path), steps)[..., None] * unit(spokes)
    points = path[:, None] + spokes
    normals = unit(cross(np.gradient(points, axis=1), np.gradient(points, axis=0)))
    return Surface(points, normals, radius.min(axis=2, keepdims=True), colour, gloss)


def fragments(surface: Surface, colours: Array, camera: Camera) -> tuple[Array, Array, Array]:
    """Flat pixel index, depth and colour of points strewn densely enough to leave no pixel uncovered."""
    # A point claims its whole pixel, which would fatten thin things such as the shaft.
    half_pixel = 0.45 * np.linalg.norm(surface.points[0, 0] - camera.position) / camera.focal
    seen = camera.project(surface.points - surface.normals * np.minimum(half_pixel, 0.8 * surface.radii))
    seen = seen.astype(np.float32)
    longest = [np.linalg.norm(np.diff(seen[..., :2], axis=axis), axis=2).max() for axis in (1, 0)]
    size = [int(count * max(1, step / 0.75)) for count, step in zip(seen.shape[1::-1], longest, strict=True)]
    x, y, depth = (cv2.resize(seen[..., channel], size).ravel() for channel in range(3))
    x, y = np.rint(x).astype(np.int32), np.rint(y).astype(np.int32)
    width, height = camera.size
    inside = np.flatnonzero((x >= 0) & (x < width) & (y >= 0) & (y < height))
    dense = cv2.resize(colours.astype(np.float32), size).reshape(-1, 3)
    return (y * width + x)[inside], depth[inside], dense.take(inside, axis=0)


def rasterise(
    surfaces: list[Surface], colours: list[Array], camera: Camera, depths: Array
) -> tuple[Array, Array]:
    """The pixels where the surfaces lie nearer than the flat buffer `depths`, and their colours.

    Lowers `depths` at those pixels.
    """
    strewn = [fragments(*pair, camera) for pair in zip(surfaces, colours, strict=True)]
    pixels, depth, colour = (np.concatenate(part) for part in zip(*strewn, strict=True))
    np.minimum.at(depths, pixels, depth)
    nearest = np.flatnonzero(depth == depths[pixels])
    pixels, first = np.unique(pixels[nearest], return_index=True)
    return pixels, colour[nearest[first]]


def linear(rgb: ArrayLike) -> Array:
    """Linear light from 8-bit display values; shading and blur only add up in linear light."""
    return (np.asarray(rgb, np.float32) / 255) ** 2.2
