"""Scaling, pooling and smoothing."""

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from hogtrack import _kernels
from tests.kernels import references
from tests.kernels.harness import LAYOUTS, Out, filled, images, noise, seeded, sides

starts = st.floats(-50, 150) | st.sampled_from([0, -999_999, 999_999])
lengths = st.floats(0.5, 300) | st.sampled_from([1e-9, 20_000])
regions = st.tuples(starts, starts, lengths, lengths)


def check_resample(source, region, shape):
    out = filled(_kernels.resample, source, *region, Out(shape))
    assert_array_equal(out, references.resample(source, *region, shape))


@pytest.mark.parametrize("layout", LAYOUTS)
@seeded
@given(images(), regions, st.tuples(sides(), sides()))
def test_resample_in_any_layout(layout, image, region, shape):
    check_resample(LAYOUTS[layout](image), region, shape)


@seeded
@given(images(), st.sampled_from([np.s_[:1], np.s_[:, :1], np.s_[:1, :1]]), regions, sides())
def test_resample_of_a_broadcast_array(image, part, region, side):
    check_resample(np.broadcast_to(image[part], image.shape), region, (side, 19))


def test_resample_of_the_largest_region():
    check_resample(noise(np.random.default_rng(0), 9, 9), (-5e5, -5e5, 999_999, 999_999), (1, 2))


def test_resample_refuses_samples_that_lie_gigabytes_apart():
    try:
        vast = np.zeros((2, 2**32 + 8), np.uint8)  # never touched, so it takes no memory
    except MemoryError:
        pytest.skip("needs 8 GB of address space")
    with pytest.raises(MemoryError):
        _kernels.resample(vast[:, :1].T, 0, 0, 2, 1, np.empty((1, 2), np.uint8))


@seeded
@given(images())
def test_resample_at_the_same_scale_copies_and_repeats_the_edges(image):
    rows, columns = np.add(image.shape, 6)
    out = filled(_kernels.resample, image, -3, -3, columns, rows, Out((rows, columns)))
    assert_array_equal(out, np.pad(image, 3, mode="edge"))


@pytest.mark.parametrize(
    ("shape", "method"),
    [((30, 40), cv2.INTER_AREA), ((37, 71), cv2.INTER_AREA), ((200, 333), cv2.INTER_LINEAR)],
)
def test_resample_agrees_with_opencv(shape, method):
    image = noise(np.random.default_rng(0), 90, 120)
    out = filled(_kernels.resample, image, 0, 0, 120, 90, Out(shape))
    assert_allclose(out, cv2.resize(np.float32(image), shape[::-1], interpolation=method), atol=2.5)


@seeded
@given(images(3), st.floats(0.6, 1.6), st.tuples(*[st.sampled_from([256, 200, 300, 0, -5, 2**31 - 1])] * 3))
def test_pyramid_level(planes, shrink, gains):
    rows, columns = (round(side / shrink) for side in planes.shape[1:])
    out = filled(_kernels.pyramid_level, planes, shrink, np.int32(gains), Out((4, rows, columns)))
    for level, plane, gain in zip(out[:3], planes, gains, strict=True):
        scaled = references.resample(plane, 0, 0, columns * shrink, rows * shrink, (rows, columns))
        assert_array_equal(level, ((scaled * gain + 128) >> 8).clip(0, 255))
    assert (out[3] == 77).all()


@seeded
@given(st.data(), st.sampled_from([4, 8]) | st.integers(1, 16))
def test_pool(data, cell):
    image = data.draw(images(least=cell))
    means = np.floor(references.cell_sums(image, cell) / cell**2 + 0.5)
    assert_array_equal(filled(_kernels.pool, image, cell, Out(means.shape)), means)


@seeded
@given(images(2), st.integers(1, 3) | st.sampled_from([16, 70, 2**15]))
def test_smooth_also_in_place(planes, reach):
    expected = references.smooth(planes, reach)
    assert_array_equal(filled(_kernels.smooth, planes, reach, Out(planes.shape)), expected)
    _kernels.smooth(planes, reach, planes)
    assert_array_equal(planes, expected)
