"""Trains the paper's two classifiers, on patches from the search window."""

from functools import partial

import numpy as np

from hogtrack.arrays import Bytes, Ints
from hogtrack.golfers.stage import COLUMNS, GOLFER_HEIGHT
from hogtrack.tracking import paper
from hogtrack.trees import Classifier
from training.boosting import Recipe, Samples, boost_each, transposed
from training.corpus import CLUB, HANDS, Clip
from training.sampling import Collector, read_cells
from training.takes import Plan, Take, over_takes

NEGATIVES = 11  # to each positive, as in the paper
TARGETS = {"hands": (HANDS, paper.HANDS), "club": (CLUB, paper.CLUB)}
RECIPE = Recipe(512, shrinkage=0.35)
_WRONG = 0.05 * GOLFER_HEIGHT


def train_paper(clips: list[Clip], rng: np.random.Generator) -> list[Classifier]:
    takes = over_takes(partial(patches, 60), clips, Plan({"clips": 3}), rng, "Patches")
    problems = [
        (transposed([take[name] for take in takes]), target.places) for name, (_, target) in TARGETS.items()
    ]
    return boost_each(problems, RECIPE, rng, "the paper's models")


def patches(most_frames: int, take: Take) -> dict[str, Samples]:
    """The descriptors of one take, which is shown right-handed."""
    rng, mirrored = take.rng, take.mirrored != take.clip.left_handed
    places = {name: target.places for name, (_, target) in TARGETS.items()}
    collectors = {name: Collector(places[name]) for name in TARGETS}
    origins: dict[str, Ints] = {}
    previous: dict[str, Bytes] = {}
    share = most_frames / max((~np.isnan(take.stances[:, 0])).sum(), 1)
    for index, shot in take.shots():
        planes = paper.descriptor_planes(shot.luma[:, ::-1] if mirrored else shot.luma)
        for name, (part, target) in TARGETS.items():
            truth = shot.placement.to_cells(take.points[index, part])
            truth[0] = COLUMNS - truth[0] if mirrored else truth[0]
            if take.outside[index, part] or not _searchable(truth[None]).all():
                continue
            cell = np.rint(truth - target.centre).astype(int)
            first = name not in origins
            paper.set_origin(planes, *origins.setdefault(name, cell))
            others = cell + rng.integers(-target.search, target.search + 1, (4 * NEGATIVES, 2))
            others = others[_searchable(others) & (np.hypot(*(others + target.centre - truth).T) > _WRONG)]
            values = read_cells(planes, np.vstack([cell, others[:NEGATIVES]]), places[name])
            size = target.blocks**2 * paper.BLOCK
            if first:  # the tracker starts with no change and no offset, wherever it looks
                values[:, size:] = 128
            else:
                values[:, size:-2] += 128 - previous[name]
            previous[name] = values[0, :size]
            if first or rng.random() < share:
                collectors[name].add(values[:1], True, 1)
                collectors[name].add(values[1:], False, 1)
    return {name: collector.samples() for name, collector in collectors.items()}


def _searchable(cells: np.ndarray) -> np.ndarray:
    left, top, right, bottom = paper.SEARCHABLE
    return (left < cells[:, 0]) & (cells[:, 0] < right - 1) & (top < cells[:, 1]) & (cells[:, 1] < bottom - 1)
