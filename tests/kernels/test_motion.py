"""Differences between frames, the background, and the matching of tiles."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from hogtrack import _kernels
from tests.kernels import references
from tests.kernels.harness import Out, everywhere, filled, generators, images, scenery, seeded


@seeded
@given(images(3, least=4))
def test_difference(frames):
    signed, size = filled(
        _kernels.difference, *frames, Out(frames.shape[1:]), Out(np.array(frames.shape[1:]) // 4)
    )
    now = frames[0].astype(int)
    outside = (now - now.clip(frames[1:].min(axis=0), frames[1:].max(axis=0))).clip(-127, 127)
    assert_array_equal(signed, 128 + outside)
    assert_array_equal(size, (references.cell_sums(2 * abs(outside), 4) + 8) // 16)


@seeded
@given(images(3))
def test_learn_background(frames):
    def learnt():
        background = frames[2].copy()
        _kernels.learn_background(frames[0], frames[1], background)
        return background

    image, previous, background = frames.astype(int)
    gap, at_rest = image - background, abs(image - previous) < 8
    assert_array_equal(everywhere(learnt), background + np.sign(gap) * (1 + at_rest * (abs(gap) // 8)))


@seeded
@given(images(2), st.sampled_from([0, 5, 127, 128, 254, 255]))
def test_count_changed(frames, threshold):
    expected = (abs(frames[0].astype(int) - frames[1]) > threshold).sum()
    assert everywhere(_kernels.count_changed, *frames, threshold) == expected


def matched(image, reference, reach):
    """The corners of the four tiles that lie furthest out, and their votes."""
    bottom, right = np.subtract(image.shape, 32 + reach)
    corners = np.int32([(reach, reach), (right, reach), (reach, bottom), (right, bottom)])
    return corners, filled(_kernels.match_tiles, image, reference, corners, reach, Out((4, 4), np.float32))


def shifted_pair(rng, dx, dy):
    scene = scenery(rng, 90, 101)
    return np.roll(scene, (dy, dx), axis=(0, 1)), scene


shifts = st.integers(-7, 7)


@seeded
@given(images(2, least=44) | st.builds(shifted_pair, generators, shifts, shifts), st.integers(1, 6))
def test_match_tiles(pair, reach):
    corners, votes = matched(*pair, reach)
    assert_array_equal(votes, [references.match_tile(*pair, x, y, reach) for x, y in corners])


@pytest.mark.parametrize("shift", [(0, 0), (3, -2), (-1, 4)])
def test_tiles_find_a_known_shift(shift):
    _, votes = matched(*shifted_pair(np.random.default_rng(0), *shift), 12)
    assert_allclose(votes[:, :2], [shift] * 4, atol=0.1)
    assert (votes[:, 2:] > 0.5).all()


def test_bare_tiles_have_no_vote():
    assert not matched(*np.full((2, 60, 60), 9, np.uint8), 12)[1].any()


@seeded
@given(generators, st.integers(1, 256), st.booleans())
def test_weighted_median(rng, count, distances):
    rows = np.float32(rng.integers((-9, 1), 9, (count, 2)))
    values = abs(rows[:, 0] - 2) if distances else rows[:, 0] - 2
    repeated = np.sort(values.repeat(rows[:, 1].astype(int)))
    expected = repeated[(len(repeated) - 1) // 2], len(repeated)
    assert _kernels.weighted_median(rows, 0, 1, 2, distances) == expected
