"""Confidence-rated AdaBoost against scikit-learn, and against its own definition."""

import numba
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.ensemble import AdaBoostClassifier
from sklearn.metrics import log_loss
from sklearn.tree import DecisionTreeClassifier

from hogtrack.trees import PER_LOGIT, REJECTED, probability
from training.boosting import Recipe, Samples, boost, table_places, transposed

FEATURES = 8


def problem(seed, count):
    """Positives lie in a blurred ring of the first two features, tilted by the third."""
    rng = np.random.default_rng(seed)
    features = rng.integers(0, 256, (count, FEATURES), np.uint8)
    x, y, tilt = features.T[:3] - 128.0
    return Samples(features, abs(np.hypot(x, y) - 85) + tilt / 12 < rng.normal(25, 4, count), np.ones(count))


TRAIN, TEST = problem(0, 3000), problem(1, 3000)


def fit(recipe, seed=0, samples=TRAIN):
    return boost(transposed([samples]), table_places(FEATURES), recipe, np.random.default_rng(seed))


def log_odds(model, samples=TEST):
    return model.log_odds(np.ascontiguousarray(samples.features.T), len(samples.features))


def as_bytes(model):
    return b"".join(array.tobytes() for array in (model.places, model.thresholds, model.leaves, model.floors))


@pytest.mark.parametrize(("depth", "samples_per_tree"), [(2, None), (4, None), (4, 1000)])
def test_it_is_as_accurate_as_scikit_learn(depth, samples_per_tree):
    ours = log_odds(fit(Recipe(96, depth=depth, samples_per_tree=samples_per_tree))) > 0
    reference = AdaBoostClassifier(DecisionTreeClassifier(max_depth=depth), n_estimators=96, random_state=0)
    theirs = reference.fit(TRAIN.features, TRAIN.positive).predict(TEST.features)
    assert (ours == TEST.positive).mean() > max((theirs == TEST.positive).mean() - 0.01, 0.85)
    assert (ours == theirs).mean() > 0.85


def test_each_stump_and_vote_follows_schapire_and_singer():
    model = fit(Recipe(8, shrinkage=1, samples_per_tree=None, depth=1, most_weight=1e9))
    signs = np.where(TRAIN.positive, 1, -1)
    weights = 1 / np.bincount(TRAIN.positive)[TRAIN.positive.astype(int)]

    def masses(high):
        """(side, class), as shares of all the weight"""
        return np.bincount(2 * high + TRAIN.positive, weights, 4).reshape(2, 2) / weights.sum()

    def normaliser(high):
        return np.sqrt(masses(high).prod(axis=1)).sum()

    for feature, threshold, leaves in zip(
        model.places[0, :, 0], model.thresholds[:, 0], model.leaves, strict=True
    ):
        high, votes = TRAIN.features[:, feature] > threshold, leaves[[0, 8]] / (2 * PER_LOGIT)
        least = min(normaliser(column > cut) for column in TRAIN.features.T[:3] for cut in range(0, 255, 2))
        assert normaliser(high) < least + 5e-4
        assert_allclose(
            votes, np.clip(np.log(masses(high) + 2e-4) @ (-0.5, 0.5), -127 / 256, 127 / 256), atol=0.002
        )
        weights = weights * np.exp(-signs * votes[high.astype(int)])


def test_scores_are_log_odds():
    scores = log_odds(fit(Recipe(48)))
    losses = [log_loss(TEST.positive, probability(scale * scores.astype(float))) for scale in (0.25, 1, 4)]
    assert losses[1] == min(losses)


def test_a_seed_fixes_the_bytes_on_any_number_of_threads():
    recipe, threads = Recipe(16, samples_per_tree=500, features_per_tree=4, slack=2), numba.get_num_threads()
    first = as_bytes(fit(recipe))
    numba.set_num_threads(1)
    try:
        assert as_bytes(fit(recipe)) == first != as_bytes(fit(recipe, seed=1))
    finally:
        numba.set_num_threads(threads)


def test_samples_without_weight_are_ignored():
    wrong = Samples(TEST.features, ~TEST.positive, np.zeros(len(TEST.positive)))
    both = Samples(*(np.concatenate(pair) for pair in zip(TRAIN, wrong, strict=True)))
    recipe = Recipe(8, samples_per_tree=None)
    assert_allclose(log_odds(fit(recipe, samples=both)), log_odds(fit(recipe)), atol=0.02)


def test_the_soft_cascade_drops_negatives_and_keeps_positives():
    full, cascaded = (log_odds(fit(Recipe(64, slack=slack))) for slack in (None, 1))
    kept = cascaded > REJECTED / PER_LOGIT
    assert_array_equal(cascaded[kept], full[kept])
    assert kept[TEST.positive].mean() > 0.95 and kept[~TEST.positive].mean() < 0.4


def test_transposed_joins_its_parts_in_order():
    parts = [problem(seed, count) for seed, count in enumerate((65, 0, 1, 130))]
    joined = transposed(parts)
    assert_array_equal(joined.features.T, np.vstack([part.features for part in parts]))
    assert_array_equal(joined.positive, np.concatenate([part.positive for part in parts]))
