"""Histograms, HOG, the descriptor, ACF channels and their pyramid."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.lib.stride_tricks import sliding_window_view
from numpy.testing import assert_allclose, assert_array_equal
from skimage import feature

from hogtrack import _kernels
from hogtrack.features import channels as acf
from hogtrack.features.hog import histograms, hog, orientation_edges
from hogtrack.picture import Picture, Region
from tests.kernels import references
from tests.kernels.harness import LAYOUTS, Out, everywhere, filled, images, noise, scenery, seeded

cells = st.sampled_from([4, 8, 16]) | st.integers(1, 16)


def even_edges(bins):
    return orientation_edges(np.arange(1, bins) * 180 / bins)


@seeded
@given(st.data(), cells, st.integers(2, 18), st.booleans())
def test_histograms(data, cell, bins, wrapping):
    image = data.draw(images(least=cell))
    edges = orientation_edges((np.arange(bins) + 0.5) * 180 / bins) if wrapping else even_edges(bins)
    expected = references.histograms(image, cell, edges, bins)
    assert_array_equal(
        filled(_kernels.histograms, image, cell, edges, Out(expected.shape, np.int32)), expected
    )


def test_the_strongest_gradients_do_not_overflow_the_largest_cell():
    checks = np.uint8(np.indices((48, 80)).sum(axis=0) // 2 % 2 * 255)
    sums = everywhere(histograms, checks, 16, even_edges(9), 9)
    assert sums[:, 1, 1:4].sum(axis=0) == pytest.approx(8 * 16**2 * 255 * 2**0.5, rel=1e-3)


@seeded
@given(st.data(), cells, st.integers(2, 9))
def test_gradient_channels(data, cell, bins):
    sums = histograms(data.draw(images(least=cell)), cell, even_edges(bins), bins)
    expected = references.gradient_channels(sums, cell)
    assert_array_equal(filled(_kernels.gradient_channels, sums, cell, Out(expected.shape)), expected)


@seeded
@given(st.data(), cells, st.integers(2, 18))
def test_hog_blocks(data, cell, bins):
    sums = histograms(data.draw(images(least=2 * cell)), cell, even_edges(bins), bins)
    expected = references.hog_blocks(sums)
    assert_array_equal(filled(_kernels.hog_blocks, sums, Out(expected.shape, np.float32)), expected)


@pytest.mark.parametrize(("cell", "bins"), [(8, 9), (9, 9), (4, 6), (3, 18), (16, 4)])
def test_hog_agrees_with_scikit_image(cell, bins):
    image = scenery(np.random.default_rng(cell), 75, 101)
    ours = everywhere(hog, image, cell, bins)
    theirs = feature.hog(image, bins, (cell, cell), (2, 2), block_norm="L2", feature_vector=False)
    # Fixed point rounds magnitudes to an eighth of a level, and cotangents to 1/2048: a gradient that
    # close to an edge may go to the next bin.
    gy, gx = np.gradient(image.astype(float))
    with np.errstate(all="ignore"):
        off_edge = abs((gx / gy)[..., None] - 1 / np.tan(np.pi * np.arange(1, bins) / bins)).min(axis=2)
    doubtful = references.cell_sums((off_edge > 1e-9) & (off_edge < 1 / 2048), cell)
    clear = ~sliding_window_view(doubtful, (2, 2)).any(axis=(2, 3))
    assert clear.mean() > 0.5
    assert_allclose(ours[clear], theirs.reshape(ours.shape)[clear], atol=0.004)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_hog_takes_any_layout(layout):
    image = noise(np.random.default_rng(0), 33, 41)
    assert_array_equal(hog(LAYOUTS[layout](image)), hog(image))


def test_hog_of_a_flat_image_is_zero():
    assert_array_equal(everywhere(hog, np.broadcast_to(np.uint8(9), (16, 16))), np.zeros((1, 1, 36)))


@pytest.mark.parametrize(
    ("shape", "dtype", "cell", "bins"),
    [
        ((15, 99), np.uint8, 8, 9),
        ((40, 40, 3), np.uint8, 8, 9),
        ((40, 40), float, 8, 9),
        ((40, 40), np.uint8, 0, 9),
        ((40, 40), np.uint8, 17, 9),
        ((40, 40), np.uint8, 8, 1),
        ((40, 40), np.uint8, 8, 19),
    ],
)
def test_hog_refuses_what_it_cannot_describe(shape, dtype, cell, bins):
    with pytest.raises(ValueError, match="HOG"):
        hog(np.zeros(shape, dtype), cell, bins)


@pytest.fixture(scope="module")
def picture():
    rng = np.random.default_rng(0)
    return Picture(scenery(rng, 360, 480), scenery(rng, 180, 240), scenery(rng, 180, 240))


def test_channels_of_a_mirrored_picture_are_mirrored(picture):
    mirror = Picture(picture.y[:, ::-1], picture.u[:, ::-1], picture.v[:, ::-1])
    plain, mirrored = (
        everywhere(acf.channels, each, Region(0, 0, 480, 360), (90, 120)) for each in (picture, mirror)
    )
    assert_array_equal(mirrored, plain[acf.mirrored_planes(acf.CHANNELS), :, ::-1])


def test_the_fast_pyramid_is_close_to_true_channels(picture):
    levels = list(acf.pyramid(picture, 6, 24, margin=2))
    assert_allclose([level.cell_height for level in levels], 6 * 2 ** (np.arange(11) / 5))
    for planes, x, y, wide, high in levels:
        fast, blurred = planes[: acf.CHANNELS], planes[acf.CHANNELS : -1]
        rows, columns = fast.shape[1:]
        true = acf.channels(picture, Region(x, y, columns * wide, rows * high), (rows, columns))
        assert_array_equal(blurred, references.smooth(fast, 1))
        for channel, (ours, exact) in enumerate(zip(blurred, references.smooth(true, 1), strict=True)):
            assert ours.mean() == pytest.approx(exact.mean(), rel=0.15)
            assert np.corrcoef(ours.ravel(), exact.ravel())[0, 1] > (0.95 if channel < acf.ORIENTED else 0.8)
