"""Features read along a shaft, about a ray and about a shape."""

import cv2
import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

from hogtrack import _kernels
from tests.kernels.harness import WILD, Out, filled, generators, images, seeded

F = np.float32


def shaft_features(pictures, ends):
    turned, out = Out((3, *pictures.shape[:0:-1])), Out((_kernels.SHAFT_FEATURE_COUNT, len(ends)))
    return filled(_kernels.shaft_features, pictures, F(ends), turned, out)[1].T


def plain_ridges(pictures, start, end):
    """(image, bright and dark, sample along the line, pixel across it)"""
    if abs(end - start)[1] < abs(end - start)[0]:
        pictures, start, end = pictures.swapaxes(1, 2), start[::-1], end[::-1]
    ridges = np.zeros((3, 2, 40, 32), int)
    for sample in range(40):
        x, y = np.floor(start + F((sample + 0.5) / 32) * (end - start)).astype(int)
        if 0 <= y < pictures.shape[1] and 18 <= x <= pictures.shape[2] - 18:
            row = pictures[:, y, x - 18 : x + 18].astype(int)
            centre, beside = row[:, 2:-2], np.array([row[:, :-4], row[:, 4:]])
            ridges[:, 0, sample], ridges[:, 1, sample] = centre - beside.max(0), beside.min(0) - centre
    return ridges.clip(0, 20)


def plain_shaft_features(pictures, ends):
    samples = np.arange(40)
    # Of equal lines the kernel takes the first tilt, and its last start: odd ones follow even ones.
    lines = np.array(
        [(tilt, start) for tilt in range(-7, 8, 2) for start in [*range(15, 0, -2), *range(14, -1, -2)]]
    )
    across = 8 + lines[:, 1:] + (lines[:, :1] * samples.clip(0, 32) + 16) // 32
    ridges = plain_ridges(pictures, ends[:2], ends[2:])
    along = ridges[:, :, samples, across]
    sums = along[..., :32].sum(axis=3)
    best = sums.sum(axis=(0, 1)).argmax()
    features = []
    for image, (bright, dark) in zip(ridges, sums, strict=True):
        beside = image[:, samples, across[best] + np.array([[-1], [0], [1]])]
        segments = beside.reshape(2, 3, 10, 4).sum(axis=(0, 3)).max(axis=0)
        mean, peak = int((bright + dark).mean()), (bright + dark).max()
        features += [*segments, segments[:8].sum() // 2, segments[1:7].min()]
        features += [value // 2 for value in (mean, peak - mean, bright.max(), dark.max(), peak)]
    tilt, start = lines[best]
    return np.minimum([*features, sums[..., best].sum() // 6, abs(start - 8), abs(start + tilt - 8)], 255)


@seeded
@given(images(3) | images(3, least=60), generators)
def test_shaft_features(pictures, rng):
    ends = F(rng.uniform(-0.2, 1.2, (6, 4)) * np.tile(pictures.shape[:0:-1], 2))
    ends[0, 2:], ends[1] = ends[0, :2], (-999_999, 999_999, 999_999, -999_999)
    assert_array_equal(shaft_features(pictures, ends), [plain_shaft_features(pictures, row) for row in ends])


def test_a_drawn_shaft_shows_only_between_its_ends():
    for start, end in ((40, 20), (70, 100)), ((110, 40), (35, 60)):
        image = cv2.blur(cv2.line(np.full((140, 140), 90, np.uint8), start, end, 200), (2, 2))
        on, beside = shaft_features(np.array([image] * 3), np.add([*start, *end], [[0.5], [25]]))
        assert on[:8].mean() >= 50 and not on[9] and not beside[:10].any()


def cell_at(position, count):
    return np.nan_to_num(position).clip(0, count - 1).astype(int)


def spoiled(rng, values):
    """The values, with a few that are huge or not numbers."""
    return F(np.where(rng.random(values.shape) < 0.05, rng.choice(WILD, values.shape), values))


@np.errstate(all="ignore")
def plain_ray_probe(planes, ends, probe):
    (x0, y0, x1, y1), (first, last, count, along, across) = ends, probe
    dx, dy = x1 - x0, y1 - y0
    ux, uy = F([dx, dy]) / np.maximum(np.sqrt(dx * dx + dy * dy), F(1e-3))
    parts = first + (last - first) * np.arange(count, dtype=F) / max(count - 1, F(1))
    x, y = x0 + along * ux - across * uy + parts * dx, y0 + along * uy + across * ux + parts * dy
    sums = planes[:, cell_at(y, planes.shape[1]), cell_at(x, planes.shape[2])].sum(axis=1, dtype=int)
    return sums * (65536 // int(count)) >> 16


@seeded
@given(images(4), generators, st.sampled_from([1, 5, 32]))
def test_ray_features(planes, rng, width):
    ends = spoiled(rng, rng.uniform(-0.2, 1.2, (5, 4)) * np.tile(planes.shape[:0:-1], 2))
    ends[0, 2:] = ends[0, :2]
    probes = spoiled(rng, rng.normal(size=(4, 5)) * (1, 1, 0, 4, 4))
    probes[:, 2] = 1, 3, 12, 256
    sources = rng.integers(0, 4, (6, width), np.int32)
    out = filled(_kernels.ray_features, planes, ends, probes, sources, Out((4 * width, 5)))
    with np.errstate(all="ignore"):
        angles = np.arctan2(*(ends[:, 2:] - ends[:, :2]).T[::-1].astype(float))
    directions = np.nan_to_num(np.rint(angles * 6 / np.pi)).astype(int) % 6
    for column, ray, read in zip(out.T, ends, sources[directions], strict=True):
        assert_array_equal(
            column.reshape(4, -1), [plain_ray_probe(planes[read], ray, probe) for probe in probes]
        )


@seeded
@given(images(4, 3), generators)
def test_shape_features(planes, rng):
    shapes = spoiled(rng, rng.uniform(-0.2, 1.2, (4, 5, 2)) * planes.shape[:1:-1])
    plane, a, b = indices = rng.integers(0, (3, 5, 5), (30, 3)).T
    moves = spoiled(rng, rng.normal(size=(30, 3)) * (1, 4, 4))
    probes = np.ascontiguousarray(np.hstack([indices.T, moves]), F)
    out = filled(_kernels.shape_features, planes, shapes, probes, Out((4, 30)))
    with np.errstate(all="ignore"):
        x, y = (shapes[:, a] + moves[:, :1] * (shapes[:, b] - shapes[:, a]) + moves[:, 1:]).transpose(2, 0, 1)
    assert_array_equal(
        out, planes[np.arange(4)[:, None], plane, cell_at(y, planes.shape[2]), cell_at(x, planes.shape[3])]
    )
