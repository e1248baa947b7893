"""Boosted trees, regression trees and peaks."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from hogtrack import _kernels
from hogtrack.trees import PER_LOGIT, REJECTED, Window, new_table, peaks
from tests.kernels import forests
from tests.kernels.harness import Out, everywhere, filled, generators, images, noise, seeded, sides


@seeded
@given(
    st.data(), generators, st.integers(0, 2), st.sampled_from([8, 24]), st.sampled_from([REJECTED, -100, 500])
)
def test_scan_up_to_the_last_byte(data, rng, reach, trees, floor):
    planes = data.draw(images(2, least=2 * reach + 1))[:, :12].copy()
    model = forests.random_classifier(rng, forests.random_places(rng, 2, reach), trees, floor)
    model.places[:, 0, 0] = 1, reach, reach
    whole = Window(reach, reach, planes.shape[2] - reach, planes.shape[1] - reach)
    for window in whole, whole.clipped(*data.draw(st.tuples(sides(), st.integers(0, 5), sides(), sides()))):
        assert_array_equal(everywhere(model.scan, planes, window), forests.scan(model, planes, window))


@seeded
@given(generators, st.integers(1, 20))
def test_a_race_ends_with_few_cells_and_their_true_scores(rng, contenders):
    planes, window = noise(rng, 2, 30, 70), Window(1, 1, 69, 29)
    model = forests.random_classifier(rng, forests.random_places(rng, 2, 1), 200)
    scores = everywhere(model.scan, planes, window, None, contenders)
    finishers, exact = scores != REJECTED, model.scan(planes, window)
    assert 0 < finishers.sum() <= contenders + 2  # those that are level with the best all go on
    assert_array_equal(scores[finishers], exact[finishers])
    model = replace(model, leaves=model.leaves * (np.arange(200) < 8)[:, None])  # so the lead never changes
    assert model.scan(planes, window, None, contenders).max() == model.scan(planes, window).max()


@pytest.mark.parametrize(("vote", "limit"), [(127, 2**15 - 1), (-128, -(2**15))])
def test_scores_saturate_and_do_not_change_sign(vote, limit):
    rng = np.random.default_rng(0)
    model = forests.random_classifier(rng, [(0, 0, 0)], 296)
    model = replace(model, leaves=np.full_like(model.leaves, vote))
    assert_array_equal(everywhere(model.scan, noise(rng, 1, 1, 70), Window(0, 0, 70, 1)), [[limit] * 70])


@pytest.mark.parametrize(
    "window",
    [(1, 2, 8, 8), (2, 1, 8, 8), (2, 2, 9, 8), (2, 2, 8, 9), (-5, -5, 0, 0), (2**31 - 2, 2, 2**31 - 1, 3)],
)
def test_scan_refuses_a_window_past_the_edge(window):
    rng = np.random.default_rng(0)
    model = forests.random_classifier(rng, [(0, -2, -2), (0, 2, 2)], 8)
    with pytest.raises(ValueError, match="outside"):
        model.scan(noise(rng, 1, 10, 10), Window(*window))


@pytest.mark.parametrize("place", [(-1, 0, 0), (3, 0, 0), (0, -(2**15), 0), (0, 0, 2**15 - 1)])
def test_scan_refuses_trees_that_read_outside(place):
    rng = np.random.default_rng(0)
    model = forests.random_classifier(rng, [(0, 0, 0)], 8)
    model.places[:, -1, -1] = place
    with pytest.raises(ValueError, match="outside"):
        model.scan(noise(rng, 3, 10, 10), Window(4, 4, 5, 5))


@seeded
@given(st.tuples(*[st.floats(-20, 40) | st.floats()] * 4))
def test_a_clipped_window_stays_inside(box):
    left, top, right, bottom = Window(2, 3, 20, 30).clipped(*box)
    assert 2 <= left <= right <= 20 and 3 <= top <= bottom <= 30


@seeded
@given(generators, sides())
def test_log_odds_of_a_table(rng, count):
    model, table = forests.random_classifier(rng, forests.random_places(rng, 9, 0), 16), new_table(9, count)
    table[:, :count] = noise(rng, 9, count)
    expected = forests.scores_of(model, table.T[:count, model.places[0]]) / PER_LOGIT
    assert_array_equal(everywhere(model.log_odds, table, count), expected)


def plain_peaks(scores, least, radius):
    found = []
    for (y, x), score in np.ndenumerate(scores):
        top, left = max(y - radius, 0), max(x - radius, 0)
        around = scores[top : y + radius + 1, left : x + radius + 1]
        if (
            score >= least
            and score != REJECTED
            and divmod(around.argmax(), around.shape[1]) == (y - top, x - left)
        ):
            down, across = np.indices(scores.shape)
            weights = (scores - score + 3 * PER_LOGIT).clip(0) * (abs(down - y) < 2) * (abs(across - x) < 2)
            found.append((np.average(across, weights=weights), np.average(down, weights=weights), score))
    return np.reshape(sorted(found, key=lambda peak: -peak[2]), (-1, 3))


@seeded
@given(
    generators,
    st.tuples(*[st.integers(0, 12)] * 2),
    st.integers(1, 9),
    st.sampled_from([-999, 0]),
    st.integers(0, 3),
)
def test_peaks(rng, shape, most, least, radius):
    scores = rng.choice([REJECTED, 2**15 - 1, *range(-900, 900, 100)], shape)
    found = peaks(scores.astype(np.int16), Window(10, 20, 10 + shape[1], 20 + shape[0]), most, least, radius)
    expected = plain_peaks(scores, least * PER_LOGIT, radius)[:most]
    assert_allclose(found, expected / (1, 1, PER_LOGIT) + (10.5, 20.5, 0), rtol=1e-6)


@seeded
@given(images(), generators, st.integers(1, 20), st.integers(1, 6))
def test_regress(table, rng, trees, depth):
    nodes, leaves = forests.random_regressor(rng, table.shape[1], trees, depth)
    passes = table[:, nodes[..., 0]].astype(int) - table[:, nodes[..., 1]] > nodes[..., 2]
    expected = leaves[np.arange(trees), forests.leaves_reached(passes, depth)].sum(axis=1)
    assert_array_equal(
        filled(_kernels.regress, table, nodes, leaves, Out(expected.shape, np.int32)), expected
    )
