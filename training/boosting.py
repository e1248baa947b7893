"""Confidence-rated AdaBoost (Schapire and Singer, 1999) over byte features."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from joblib import Parallel, delayed
from numba import njit

from hogtrack.arrays import Bytes, Flags, Floats, Ints
from hogtrack.trees import CASCADE_STEP, DEPTH, LEAVES, NODES, PER_LOGIT, REJECTED, Classifier
from training.progress import with_progress

_UNIT = 2 * PER_LOGIT  # AdaBoost's score is half the log odds


class Samples(NamedTuple):
    """One row of features for each sample, whether it is a positive, and how much it counts."""

    features: Bytes
    positive: Flags
    weights: Floats

    @classmethod
    def empty(cls, features: int) -> "Samples":
        return cls(np.empty((0, features), np.uint8), np.empty(0, bool), np.empty(0))


class Recipe(NamedTuple):
    trees: int
    shrinkage: float = 0.2
    samples_per_tree: int | None = 12_000  # drawn by weight; None searches them all
    features_per_tree: int = 250
    depth: int = DEPTH
    most_weight: float = 20.0  # times a sample's first weight, so that wrong labels cannot take over
    slack: float | None = None  # log odds by which the soft cascade trails the positives; None for no cascade


def transposed(parts: list[Samples]) -> Samples:
    """Join samples, with one row for each feature: the layout that the search reads."""
    positive = np.concatenate([part.positive for part in parts])
    table, done = np.empty((parts[0].features.shape[1], len(positive)), np.uint8), 0
    for part in parts:
        _copy_transposed(part.features, table, done)
        done += len(part.positive)
    return Samples(table, positive, np.concatenate([part.weights for part in parts]))


def boost(
    samples: Samples, places: Ints, recipe: Recipe, rng: np.random.Generator, name: str = ""
) -> Classifier:
    """Fit trees to `transposed` samples. Row i of `places` is the plane, dy and dx of feature i."""
    table, positive, prior = samples
    prior = np.where(positive, prior / prior[positive].sum(), prior / prior[~positive].sum()) / 2
    weights, scores = prior.copy(), np.zeros(len(prior), np.int32)
    features = np.zeros((recipe.trees, NODES), np.int64)
    thresholds = np.zeros((recipe.trees, NODES), np.uint8)
    leaves = np.zeros((recipe.trees, LEAVES), np.int8)
    floors = np.full(recipe.trees // CASCADE_STEP, REJECTED, np.int16)
    margins = np.arange(-(2**15), 2**15) / _UNIT
    losses = np.exp(np.minimum(-margins, np.log(recipe.most_weight)))
    for tree in with_progress(range(recipe.trees), name and f"Boosting {name}"):
        if recipe.samples_per_tree:
            drawn, shares = _draw(weights, recipe.samples_per_tree, rng.random())
        else:
            drawn, shares = np.arange(len(weights)), weights
        tried = rng.permutation(len(table))[: recipe.features_per_tree]
        features[tree], thresholds[tree] = _grow(table, tried, drawn, shares, positive[drawn], recipe.depth)
        reached = _descend(table, features[tree], thresholds[tree])
        sums = np.bincount(2 * reached + positive, weights, 2 * LEAVES).reshape(LEAVES, 2)
        sums += 2e-4 * sums.sum()  # keeps a nearly empty leaf modest
        votes = recipe.shrinkage * _UNIT * 0.5 * np.log(sums[:, 1] / sums[:, 0])
        leaves[tree] = np.rint(votes).clip(-127, 127)
        _reweigh(leaves[tree], reached, positive, prior, losses, scores, weights)
        if recipe.slack is not None and tree % CASCADE_STEP == CASCADE_STEP - 1:
            lowest = min(float(np.quantile(scores[positive], 0.005)), 0)
            floors[tree // CASCADE_STEP] = (
                lowest - PER_LOGIT * recipe.slack * ((tree + 1) / recipe.trees) ** 0.5
            )
    return Classifier(
        np.ascontiguousarray(places[features].transpose(2, 0, 1), np.int16), thresholds, leaves, floors
    )


def boost_each(
    problems: Sequence[tuple[Samples, Ints]], recipe: Recipe, rng: np.random.Generator, name: str
) -> list[Classifier]:
    """Boost several models at once, on every core. A problem is its samples and their places."""
    seeds = rng.spawn(len(problems))
    jobs = (delayed(boost)(*problem, recipe, seed) for problem, seed in zip(problems, seeds, strict=True))
    done = Parallel(n_jobs=-1, prefer="threads", return_as="generator")(jobs)
    return list(with_progress(done, f"Boosting {name}", len(problems)))


def table_places(features: int) -> Ints:
    """The places of features that stand in a table, one in each row."""
    return np.column_stack([np.arange(features), np.zeros((features, 2), int)])


@njit(cache=True, nogil=True)
def _copy_transposed(rows: Bytes, table: Bytes, first: int) -> None:
    for block in range((len(rows) + 63) // 64):
        for feature in range(rows.shape[1]):
            for row in range(64 * block, min(64 * block + 64, len(rows))):
                table[feature, first + row] = rows[row, feature]


@njit(cache=True, nogil=True)
def _draw(weights: Floats, count: int, start: float) -> tuple[Ints, Floats]:
    """Systematic sampling by weight: the samples drawn, and how often each was."""
    drawn, shares, found = np.empty(count + 1, np.int64), np.empty(count + 1), 0
    scale, running = count / weights.sum(), start
    for sample in range(len(weights)):
        running += weights[sample] * scale
        if running >= 1 and found <= count:
            drawn[found], shares[found] = sample, int(running)
            running -= int(running)
            found += 1
    return drawn[:found], shares[:found]


@njit(cache=True, nogil=True)
def _grow(
    table: Bytes, tried: Ints, drawn: Ints, shares: Floats, positive: Flags, depth: int
) -> tuple[Ints, Bytes]:
    """A level at a time, give each node the split with the least sum of sqrt(W+ W-) over its sides."""
    values = np.empty((len(tried), len(drawn)), np.uint8)
    for row in range(len(tried)):
        source = table[tried[row]]
        for sample in range(len(drawn)):
            values[row, sample] = source[drawn[sample]]
    features, thresholds = np.zeros(NODES, np.int64), np.full(NODES, 255, np.uint8)
    nodes = np.zeros(len(drawn), np.uint32)
    for level in range(depth):
        width = 1 << level
        slots = (nodes * 512 + positive * 256).astype(np.uint32)
        costs, cuts = np.empty((width, len(tried))), np.empty((width, len(tried)), np.uint8)
        for row in range(len(tried)):
            histogram = np.zeros(width * 512)
            for sample in range(len(drawn)):
                histogram[slots[sample] + values[row, sample]] += shares[sample]
            for node in range(width):
                costs[node, row], cuts[node, row] = _best_cut(histogram[node * 512 : node * 512 + 512])
        rows = np.empty(width, np.int64)
        for node in range(width):
            rows[node] = costs[node].argmin()
            features[width - 1 + node], thresholds[width - 1 + node] = (
                tried[rows[node]],
                cuts[node, rows[node]],
            )
        for sample in range(len(drawn)):
            at = nodes[sample]
            nodes[sample] = 2 * at + (values[rows[at], sample] > thresholds[width - 1 + at])
    return features, thresholds


@njit(cache=True, nogil=True)
def _best_cut(histogram: Floats) -> tuple[float, int]:
    negatives, positives = histogram[:256].sum(), histogram[256:].sum()
    # A little of each class on both sides, or tiny pure slivers would always win.
    floor = 2e-3 * (negatives + positives)
    best, cut, low_negatives, low_positives = np.inf, 255, 0.0, 0.0
    for value in range(256):
        if histogram[value] + histogram[256 + value] > 0:
            low_negatives += histogram[value]
            low_positives += histogram[256 + value]
            high = (negatives - low_negatives + floor) * (positives - low_positives + floor)
            cost = np.sqrt((low_negatives + floor) * (low_positives + floor)) + np.sqrt(high)
            if cost < best:
                best, cut = cost, value
    return best, cut


@njit(cache=True, nogil=True)
def _descend(table: Bytes, features: Ints, thresholds: Bytes) -> Bytes:
    reached = np.empty(table.shape[1], np.uint8)
    for sample in range(table.shape[1]):
        node = 0
        for _ in range(DEPTH):
            node = 2 * node + 1 + (table[features[node], sample] > thresholds[node])
        reached[sample] = node - NODES
    return reached


@njit(cache=True, nogil=True)
def _reweigh(
    leaves: Ints,
    reached: Bytes,
    positive: Flags,
    prior: Floats,
    losses: Floats,
    scores: Ints,
    weights: Floats,
) -> None:
    for sample in range(len(scores)):
        scores[sample] += leaves[reached[sample]]
        margin = scores[sample] if positive[sample] else -scores[sample]
        weights[sample] = prior[sample] * losses[min(max(margin + 2**15, 0), 2**16 - 1)]
