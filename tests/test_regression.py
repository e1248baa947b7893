"""The trainer of shape cascades."""

import numpy as np

from hogtrack.shapes import fit_shapes
from training.regression import Examples, StageRecipe, fit_stages


def blobs(count, rng):
    """Planes with one soft blob each, and a one-point shape to be moved onto it."""
    targets = rng.uniform(8, 16, (count, 1, 2))
    y, x = np.indices((24, 24)) + 0.5
    away = np.hypot(x - targets[..., :1], y - targets[..., 1:])
    planes = (255 * np.exp(-((away / 5) ** 2))).astype(np.uint8)[:, None]
    return Examples(planes, np.full((count, 1, 2), 12, np.float32), np.zeros((count, 0), np.uint8), targets)


def test_a_cascade_finds_blobs_it_has_not_seen():
    rng = np.random.default_rng(0)
    recipes = [StageRecipe(30, reach, probes=40, shrinkage=0.2, tests=16) for reach in (4, 3)]
    stages = fit_stages(blobs(1500, rng), [], recipes, [(0, 0)], rng)
    planes, shapes, known, targets = blobs(200, rng)
    assert np.abs(fit_shapes(planes, shapes, known, stages) - targets).mean() < 0.4
