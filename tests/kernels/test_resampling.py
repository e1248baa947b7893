"""Scaling, pooling and smoothing."""

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from hogtrack import _kernels
from tests.kernels import references
from tests.kernels.harness import LAYOUTS, Out, everywhere, filled, images, noise, seeded, sides

starts = st.floats(-50, 150) | st.sampled_from([0, -999_999, 999_999])
lengths = st.floats(0.5, 300) | st.sampled_from([1e-9, 20_000])
regions = st.tuples(starts, starts, lengths, lengths)


def resampled(source, region, shape):
    return filled(_kernels.resample, source[None], *region, Out((1, *shape)))[0]


def check_resample(source, region, shape):
    assert_array_equal(resampled(source, region, shape), references.resample(source, *region, shape))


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
        _kernels.resample(vast[:, :1].T[None], 0, 0, 2, 1, np.empty((1, 1, 2), np.uint8))


@seeded
@given(images())
def test_resample_at_the_same_scale_copies_and_repeats_the_edges(image):
    rows, columns = np.add(image.shape, 6)
    out = resampled(image, (-3, -3, columns, rows), (rows, columns))
    assert_array_equal(out, np.pad(image, 3, mode="edge"))


@pytest.mark.parametrize(
    ("shape", "method"),
    [((30, 40), cv2.INTER_AREA), ((37, 71), cv2.INTER_AREA), ((200, 333), cv2.INTER_LINEAR)],
)
def test_resample_agrees_with_opencv(shape, method):
    image = noise(np.random.default_rng(0), 90, 120)
    out = resampled(image, (0, 0, 120, 90), shape)
    assert_allclose(out, cv2.resize(np.float32(image), shape[::-1], interpolation=method), atol=2.5)


@pytest.mark.parametrize("layout", LAYOUTS)
@seeded
@given(images(3), regions, st.tuples(sides(), sides()), st.sampled_from([1, -1]), st.booleans())
def test_resample_of_layers_that_lie_apart_or_interleaved(layout, planes, region, shape, order, interleaved):
    if interleaved:
        planes = LAYOUTS[layout](planes.transpose(1, 2, 0).copy()).transpose(2, 0, 1)
    out = filled(_kernels.resample, planes[::order], *region, Out((3, *shape)))
    assert_array_equal(out, [references.resample(plane, *region, shape) for plane in planes[::order]])


@seeded
@given(images(), st.sampled_from([256, 200, 300, 0, 65535]))
def test_amplify(image, gain):
    def amplified():
        _kernels.amplify(copy := image.copy(), gain)
        return copy

    assert_array_equal(everywhere(amplified), ((image.astype(int) * gain + 128) >> 8).clip(0, 255))


@seeded
@given(images(3), st.sampled_from([(66, 129, 25, 16), (-38, -74, 112, 128)]))
def test_weigh(layers, weights):
    expected = ((np.tensordot(weights[:3], layers, 1) + 128) >> 8) + weights[3]
    assert_array_equal(filled(_kernels.weigh, layers, np.int16(weights), Out(expected.shape)), expected)


@seeded
@given(images(least=4))
def test_pool(image):
    means = (references.cell_sums(image, 4) + 8) // 16
    assert_array_equal(filled(_kernels.pool, image, Out(means.shape)), means)


@seeded
@given(images(2), st.integers(1, 3) | st.sampled_from([16, 70, 2**15]))
def test_smooth_also_in_place(planes, reach):
    expected = references.smooth(planes, reach)
    assert_array_equal(filled(_kernels.smooth, planes, reach, Out(planes.shape)), expected)
    _kernels.smooth(planes, reach, planes)
    assert_array_equal(planes, expected)
