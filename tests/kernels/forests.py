"""Random trees, and what they say in plain NumPy."""

import numpy as np

from hogtrack.trees import CASCADE_STEP, DEPTH, LEAVES, NODES, REJECTED, Classifier
from tests.kernels.harness import noise


def random_places(rng, planes, reach):
    return np.column_stack([rng.integers(0, planes, 200), rng.integers(-reach, reach + 1, (200, 2))])


def random_classifier(rng, places, trees, floor=REJECTED):
    """Trees whose nodes read some of the `places`: rows of plane, dy and dx."""
    return Classifier(
        np.ascontiguousarray(rng.choice(places, (trees, NODES)).transpose(2, 0, 1), np.int16),
        noise(rng, trees, NODES),
        noise(rng, trees, LEAVES).view(np.int8),
        np.full(trees // CASCADE_STEP, floor, np.int16),
    )


def random_regressor(rng, features, trees, depth):
    nodes = rng.integers(0, features, (trees, 2**depth - 1, 3), np.int16)
    nodes[..., 2] = rng.integers(-100, 100, nodes.shape[:2])
    return nodes, noise(rng, trees, 2**depth, 32).view(np.int8)


def leaves_reached(passes, depth):
    """(samples, trees), given whether each of (samples, trees, nodes) goes to the second child."""
    node = np.zeros((*passes.shape[:2], 1), int)
    for _ in range(depth):
        node = 2 * node + 1 + np.take_along_axis(passes, node, axis=2)
    return node[..., 0] - passes.shape[2]


def scores_of(model, values):
    """The score of each sample, given the (samples, trees, nodes) values that the nodes read."""
    votes = model.leaves[np.arange(len(model.leaves)), leaves_reached(values > model.thresholds, DEPTH)]
    scores, alive = np.zeros(len(values), int), True
    for step, floor in enumerate(model.floors):
        scores += votes[:, step * CASCADE_STEP :][:, :CASCADE_STEP].sum(axis=1)
        scores = scores.clip(-(2**15), 2**15 - 1)
        alive &= scores >= floor
    return np.where(alive, scores, REJECTED)


def scan(model, planes, window):
    y, x = np.mgrid[window.top : window.bottom, window.left : window.right]
    plane, dy, dx = model.places
    return scores_of(model, planes[plane, y.reshape(-1, 1, 1) + dy, x.reshape(-1, 1, 1) + dx]).reshape(
        y.shape
    )
