"""The predictor, Viterbi and the beam."""

from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from hogtrack import _kernels
from hogtrack.tracking.predictor import predict
from tests.kernels.calls import new_beam
from tests.kernels.harness import WILD, generators, seeded

STEP = 1 / 30


@seeded
@given(generators, st.integers(1, 7), st.sampled_from([1 / 1000, STEP, 1]), st.sampled_from([0, 86_400]))
def test_the_predictor_is_a_least_squares_parabola(rng, count, step, start):
    *times, time = start + step * rng.uniform(0.5, 3, count + 1).cumsum()
    trail = np.column_stack([times, rng.uniform(0, 2000, (count, 2))])
    fit = np.polyfit(trail[-4:, 0] - time, trail[-4:, 1:], min(count - 1, 2))
    assert_allclose(predict(trail.tolist(), time), fit[-1], atol=1e-5)
    assert _kernels.predict(trail, time) == predict(trail.tolist(), time)


def test_the_predictor_averages_points_of_one_time():
    assert predict([(1, 0, 0), (1, 2, 4)], 5) == (1, 2)


def test_the_predictor_needs_a_point():
    with pytest.raises(ValueError, match="at least one"):
        predict([], 0)


@seeded
@given(generators, st.integers(1, 5), st.integers(1, 4))
def test_viterbi_equals_brute_force(rng, length, states):
    scores, moves = rng.normal(size=(length, states)), rng.normal(size=(states, states))
    moves[(rng.random(moves.shape) < 0.4) & ~np.eye(states, dtype=bool)] = -np.inf
    paths = np.array(list(product(range(states), repeat=length)))
    totals = scores[np.arange(length), paths].sum(axis=1) + moves[paths[:, :-1], paths[:, 1:]].sum(axis=1)
    out = np.empty(length, np.int32)
    assert _kernels.viterbi(scores, moves, out) == pytest.approx(totals.max())
    assert_array_equal(out, paths[totals.argmax()])


@seeded
@given(generators, st.sampled_from([1, 3, 64]))
def test_viterbi_gives_states_that_exist_for_any_numbers(rng, states):
    out = np.full(9, -1, np.int32)
    _kernels.viterbi(rng.choice(WILD, (9, states)), rng.choice(WILD, (states, states)), out)
    assert ((out >= 0) & (out < states)).all()


def advance(beam, hands, clubs, step=STEP):
    links = np.empty((_kernels.BEAM_WIDTH, 3), np.int16)
    hands, clubs = np.float32(hands).reshape(-1, 3), np.float32(clubs).reshape(-1, 4)
    return links[: beam.advance(step, 0, hands, clubs, links)]


def best_path(frames):
    """The rows of hands and club that the best path takes in each frame."""
    beam, path, chosen = new_beam(), 0, []
    for links in reversed([advance(beam, *frame) for frame in frames]):
        path, hands, club = links[path]
        chosen.insert(0, (hands, club))
    return chosen


def glide(frame):
    return [(50 + frame, 50, 5)], [(50 + frame, 80, 5, 0)]


@seeded
@given(generators, st.booleans())
def test_links_always_lead_to_paths_and_candidates_that_exist(rng, wild):
    beam, paths = new_beam(), 1
    for count in rng.choice([0, 1, 5, 64], 6):
        hands, clubs = rng.normal(0, 5, (count, 3)), rng.normal(0, 5, (3 * count, 4))
        if wild:
            hands[::2], clubs[::3] = rng.choice(WILD, 3), rng.choice(WILD, 4)
        clubs[:, 3] = rng.permutation(3 * count) // 3
        links = advance(beam, hands, clubs)
        assert 0 < len(links) == len(np.unique(links, axis=0))
        assert (links >= (0, -1, -1)).all() and (links < (paths, len(hands), len(clubs))).all()
        with_club = links[links[:, 2] >= 0]
        assert_array_equal(clubs[with_club[:, 2], 3], with_club[:, 1])
        paths = len(links)


def test_the_first_paths_are_in_the_order_of_their_scores():
    links = advance(new_beam(), [(0, 0, 1), (9, 9, 3)], [(5, 5, 4, 0), (7, 7, 1, 1)])
    assert links[:, 1:].tolist() == [[0, 0], [1, 1], [1, -1], [0, -1], [-1, -1]]


def test_a_smooth_path_beats_a_better_score_far_away():
    frames = [glide(frame) for frame in range(9)]
    frames[4][1].append((10, 20, 9, 0))
    assert best_path(frames) == [(0, 0)] * 9


def test_later_frames_overturn_a_wrong_start():
    frames = [glide(frame) for frame in range(6)]
    frames[0][1].append((10, 20, 7, 0))
    assert best_path(frames[:1]) == [(0, 1)]
    assert best_path(frames) == [(0, 0)] * 6


def test_a_path_goes_on_past_missing_and_hopeless_candidates():
    frames = [glide(frame) for frame in range(7)]
    frames[3], frames[4] = ([], []), (frames[4][0], [(54, 80, -20, 0)])
    assert best_path(frames) == [(0, 0)] * 3 + [(-1, -1), (0, -1)] + [(0, 0)] * 2


def test_windows_hold_the_next_point_and_widen_with_misses():
    beam = new_beam()
    assert beam.windows(STEP, 0, 3, 1) == [[-np.inf, -np.inf, np.inf, np.inf]] * 2
    for frame in range(5):
        advance(beam, *glide(frame))
    tight = np.array(beam.windows(STEP, 0, 3, 1))
    assert_allclose(tight, [[54 - 4.5, y - 4.5, 55 + 4.5, y + 4.5] for y in (50, 80)])
    hurried = beam.windows(STEP, 10, 3, 1)
    advance(beam, [], [])
    for wide in hurried, beam.windows(STEP, 0, 3, 1):
        assert ((wide - tight) * (-1, -1, 1, 1) > 0).all()


@pytest.mark.parametrize(
    ("hands", "clubs", "step"),
    [
        *(([(0, 0, 0)], [], step) for step in (0, -1, np.nan)),
        *(([(0, 0, 0)], [(0, 0, 0, row)], STEP) for row in (-1, 1, np.nan, 3e38)),
        ([(0, 0, 0)] * 65, [], STEP),
    ],
)
def test_the_beam_refuses_bad_input(hands, clubs, step):
    with pytest.raises(ValueError):
        advance(new_beam(), hands, clubs, step)
