"""Pairs of hands and head, and the geometry of arms and clubs."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from hogtrack import _kernels
from tests.kernels.harness import Out, filled, generators, noise, seeded


@seeded
@given(generators, st.integers(0, 6), st.integers(0, 20), st.integers(1, 32))
def test_pair_up(rng, hand_count, head_count, most):
    hands, heads = (np.float32(rng.integers(0, (60, 60, 9), (n, 3))) for n in (hand_count, head_count))
    pairs = [
        (*grip[:2], *head, row, grip[2] + head[2])
        for row, grip in enumerate(hands)
        for head in heads
        if np.hypot(*(grip - head)[:2]) < 40
    ]
    best = sorted(pairs, key=lambda pair: -pair[-1])[:most]
    out = np.empty((most, 7), np.float32)
    count = _kernels.pair_up(hands, heads, 40, 5, out)
    assert list(map(tuple, out[:count])) == [pair for pair in best if pair[-1] > best[0][-1] - 5]


@seeded
@given(generators)
def test_arm_geometry(rng):
    body, ends = noise(rng, 7, 2), np.float32(rng.integers(0, 400, (9, 4)) / 4)
    out = filled(_kernels.arm_geometry, body, ends, Out((10, 9)))
    across, down = (ends[:, 2:] - ends[:, :2]).T
    assert_array_equal(out[:7], body[:, (across < 0).astype(int)])
    expected = np.clip([4 * abs(across), 3 * down + 128, 4 * np.hypot(across, down)], 0, 255)
    assert_array_equal(out[7:], expected.astype(int))


def club_geometry(ends, visible):
    return filled(_kernels.club_geometry, np.float32(ends), 52, 44, np.float32(visible), Out((13, len(ends))))


@seeded
@given(generators)
def test_club_geometry_and_its_mirror_image(rng):
    ends = rng.uniform(10, 90, (20, 4))
    hands, head = ends.view(complex).T
    shaft, arms, place = head - hands, hands - (52 + 44j), head - (52 + 44j)
    side, cock = np.copysign(2, arms.real), 20 * np.angle(shaft / arms)
    across = np.where(shaft.real < 0, head.real - 4, 95 - head.real) / (abs(shaft.real) + 0.01)
    down = np.where(shaft.imag < 0, head.imag - 8, 100 - head.imag) / (abs(shaft.imag) + 0.01)
    room = np.minimum(across, down) * abs(shaft)
    expected = [16 * room - 128, 4 * (room + abs(shaft)) - 128]
    expected += [side * part.real for part in (arms, shaft, place)]
    expected += [2 * part.imag for part in (arms, shaft, place)]
    expected += [2 * abs(shaft), 2 * abs(place), side * cock, 2 * abs(cock)]
    expected += [40 * np.angle(side * shaft.real + 2j * shaft.imag)]
    mirrored = club_geometry(ends * (-1, 1, -1, 1) + (104, 0, 104, 0), (9, 8, 100, 100))
    for found in club_geometry(ends, (4, 8, 95, 100)), mirrored:
        assert_allclose(found + 0.5, np.add(expected, 128).clip(0, 255), atol=0.51)
