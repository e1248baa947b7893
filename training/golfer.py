"""Trains the ACF golfer detector, on every pose of the swing."""

from functools import partial

import numpy as np

from hogtrack.arrays import Ints
from hogtrack.features.channels import CHANNELS, LEVELS_PER_OCTAVE
from hogtrack.golfers import detector
from hogtrack.picture import Picture
from hogtrack.trees import Classifier, peaks
from training.boosting import Recipe, Samples, transposed
from training.job import Job
from training.sampling import Collector, scatter_places, within
from training.takes import Plan, Take

_PLAN = Plan({"clips": 14, "golfdb": 6, "stills": 2, "backgrounds": 3}, most_backdrop=0.75)
_ROUNDS = (64, 192, 384, 768)


def train_golfer(job: Job) -> dict[str, list[Classifier]]:
    groups = [(range(CHANNELS), 1900, 5.0), (range(CHANNELS, detector.PLANES), 1300, 5.0)]
    places = scatter_places(groups, (detector.REACH_DOWN, detector.REACH_ACROSS), job.rng)
    model, parts = None, []
    for trees in _ROUNDS:
        parts += job.over_takes(partial(_sample, places, model), _PLAN, "Golfer samples")
        model = job.boost("golfer", transposed(parts), places, Recipe(trees, shrinkage=0.35, slack=1))
    assert model
    return {"golfer": [model]}


def _some_frames(take: Take) -> set[int]:
    """Always the first, at address, where a golfer must be found for the swing to be seen whole."""
    placed = np.flatnonzero(take.placed | (take.clip.kind == "backgrounds"))
    return {*placed[:1], *take.rng.permutation(placed)[:3]}


def _sample(places: Ints, model: Classifier | None, take: Take) -> Samples:
    rng, collector = take.rng, Collector(places)
    for index in _some_frames(take):
        picture, stance = _recoloured(take.picture(index), rng), take.stances[index]
        for level, window in detector.levels(picture):
            cell = ((stance[:2] - (level.x, level.y)) / (level.cell_width, level.cell_height))[None]
            octaves = abs(np.log2(level.cell_height * detector.GOLFER_CELLS / stance[2]))
            if octaves < 0.7 / LEVELS_PER_OCTAVE:
                cells = np.concatenate([cell, cell + rng.uniform(-0.6, 0.6, 2)])
                collector.add_cells(level.planes, within(window, cells), True, 1)
            if model:
                cells = peaks(model.scan(level.planes, window), window, most=2, least=-4, radius=1)
            else:
                cells = rng.uniform(window[:2], window[2:], (1, 2))
            near = (np.abs(cells[:, :2] - cell) < (2.5, 3)).all(axis=1) & (octaves < 0.36)
            collector.add_cells(level.planes, cells[~near], False, 1)
    return collector.samples()


def _recoloured(picture: Picture, rng: np.random.Generator) -> Picture:
    """Other clothes and other ground: the corpus is nearly all grass."""
    y, u, v = picture.y, picture.u, picture.v
    if rng.random() < 0.35:
        u, v = (~plane if rng.random() < 0.5 else plane for plane in ((u, v), (v, u))[rng.integers(2)])
    return Picture(~y if rng.random() < 0.1 else y, u, v)
