"""Arrays of every layout become the same picture."""

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from hogtrack.picture import Picture, Region, as_picture
from tests.kernels.harness import LAYOUTS, generators, noise, seeded, sides

# BT.601 in video range, from red, green and blue.
TO_YUV = np.array([(65.481, 128.553, 24.966), (-37.797, -74.203, 112), (112, -93.786, -18.214)]) / 255


def yuv_of(rgb):
    return rgb @ TO_YUV.T + (16, 128, 128)


def planes_of(picture, chroma_shape):
    whole = Region(0, 0, picture.width, picture.height)
    return picture.luma(whole, (picture.height, picture.width)), *picture.chroma(whole, chroma_shape)


def frame_in(layout, rgb):
    """A frame whose colour is constant in blocks of 2x2 pixels, given those blocks."""
    doubled = rgb.repeat(2, axis=0).repeat(2, axis=1)
    yuv = np.rint(yuv_of(doubled)).astype(np.uint8)
    y, colour = yuv[..., 0], yuv[::2, ::2, 1:]
    return {
        "rgb": doubled,
        "bgr": doubled[..., ::-1],
        "yuv": yuv,
        "i420": np.vstack([y, colour.transpose(2, 0, 1).reshape(len(rgb), -1)]),
        "nv12": np.vstack([y, colour.reshape(len(rgb), -1)]),
    }[layout]


@pytest.mark.parametrize("layout", ["bgr", "rgb", "yuv", "i420", "nv12"])
@seeded
@given(generators, sides(), sides(), st.sampled_from(list(LAYOUTS)))
def test_every_layout_with_any_strides(layout, rng, rows, columns, strides):
    rgb = noise(rng, rows, columns, 3)
    picture = as_picture(LAYOUTS[strides](frame_in(layout, rgb)), layout)
    assert (picture.height, picture.width) == (2 * rows, 2 * columns)
    y, u, v = planes_of(picture, (rows, columns))
    assert_allclose(np.dstack([y[1::2, 1::2], u, v]), yuv_of(rgb), atol=1)


@seeded
@given(generators, sides(), sides())
def test_colour_frames_may_have_odd_sides(rng, rows, columns):
    rgb = noise(rng, rows, columns, 3)
    assert_allclose(planes_of(as_picture(rgb, "rgb"), (1, 1))[0], yuv_of(rgb)[..., 0], atol=1)


@pytest.mark.parametrize("shape", [(1, 1), (5, 7), (6, 8)])
@pytest.mark.parametrize(("layout", "colour"), [("bgr", (0, 0, 255)), ("yuv", (81, 90, 240))])
def test_a_broadcast_frame(shape, layout, colour):
    picture = as_picture(np.broadcast_to(np.uint8(colour), (*shape, 3)), layout)
    assert_allclose(np.dstack(planes_of(picture, shape)), np.broadcast_to((81, 90, 240), (*shape, 3)), atol=1)


@seeded
@given(generators, sides(), sides(), st.sampled_from(list(LAYOUTS)))
def test_grey_is_as_the_same_frame_in_colour(rng, rows, columns, strides):
    grey = noise(rng, rows, columns)
    frames = LAYOUTS[strides](grey), cv2.cvtColor(grey, cv2.COLOR_GRAY2BGR)
    assert_allclose(*(np.int16(planes_of(as_picture(frame), grey.shape)) for frame in frames), atol=1)


def test_full_range_is_brought_to_video_range_in_a_copy():
    levels = np.uint8([[0, 128, 255]])
    planes = planes_of(Picture(levels, levels, levels, full_range=True), (1, 3))
    assert_array_equal(np.vstack(planes), [(16, 126, 235), (16, 128, 240), (16, 128, 240)])
    assert_array_equal(levels, [[0, 128, 255]])


def test_a_region_is_in_luma_pixels_and_may_pass_the_edge():
    y, u = noise(np.random.default_rng(0), 8, 8), np.uint8([[10, 20], [30, 40]])
    picture, region = Picture(y, u, u.T), Region(4, -4, 8, 8)
    assert_array_equal(picture.luma(region, (8, 8)), np.pad(y[:4, 4:], ((4, 0), (0, 4)), mode="edge"))
    assert_array_equal(picture.chroma(region, (2, 2)), [np.full((2, 2), 20), np.full((2, 2), 30)])
    assert as_picture(picture) is picture


@pytest.mark.parametrize(
    ("frame", "layout"),
    [
        (None, "bgr"),
        ([[1, 2]], "bgr"),
        (np.zeros((6, 6, 3)), "bgr"),
        *((np.zeros(shape, np.uint8), "bgr") for shape in [(), (6,), (0, 6, 3), (6, 6, 4), (1, 6, 6, 3)]),
        *((np.zeros(shape, np.uint8), "i420") for shape in [(7, 6), (6, 7), (6, 6, 3)]),
        (np.zeros((6, 6, 3), np.uint8), "hsv"),
        (np.zeros((6, 6), np.uint8), "nv21"),
    ],
)
def test_what_is_not_a_frame_is_refused(frame, layout):
    with pytest.raises(ValueError, match="frame"):
        as_picture(frame, layout)
