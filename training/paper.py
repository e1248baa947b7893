"""Trains the paper's two classifiers, on patches from the search window."""

from functools import partial

import numpy as np

from hogtrack.arrays import Bytes, Ints
from hogtrack.golfers.stage import COLUMNS, GOLFER_HEIGHT
from hogtrack.tracking import paper
from hogtrack.trees import Classifier
from training.boosting import Recipe, Samples, boost_each, table_places, transposed
from training.corpus import CLUB, HANDS, Clip
from training.sampling import Collector, read_cells
from training.takes import Plan, Take, over_takes

NEGATIVES = 11  # to each positive, as in the paper
TARGETS = {"hands": (HANDS, paper.HANDS), "club": (CLUB, paper.CLUB)}
_WRONG = 0.05 * GOLFER_HEIGHT


def train_paper(clips: list[Clip], rng: np.random.Generator) -> list[Classifier]:
    """A first round reads descriptors from a table, to find hard negatives. The second reads in place."""
    models: list[Classifier] = []
    takes = []
    for trees in (128, 512):
        takes += over_takes(
            partial(patches, 40, models), clips, Plan({"clips": 5}, slow_share=0.15), rng, "Patches"
        )
        problems = [
            (
                transposed([take[name] for take in takes]),
                target.places if models else table_places(len(target.places)),
            )
            for name, (_, target) in TARGETS.items()
        ]
        models = boost_each(problems, Recipe(trees, shrinkage=0.35), rng, "the paper's models")
    return models


def patches(most_frames: int, models: list[Classifier], take: Take) -> dict[str, Samples]:
    """The descriptors of one take, shown right-handed. With `models`, the negatives are hard ones."""
    rng, mirrored = take.rng, take.mirrored != take.clip.left_handed
    places = {name: target.places for name, (_, target) in TARGETS.items()}
    collectors = {name: Collector(places[name]) for name in TARGETS}
    origins: dict[str, Ints] = {}
    previous: dict[str, Bytes] = {}
    share = most_frames / max((~np.isnan(take.stances[:, 0])).sum(), 1)
    for index, shot in take.shots():
        planes = paper.descriptor_planes(shot.luma[:, ::-1] if mirrored else shot.luma)
        for which, (name, (part, target)) in enumerate(TARGETS.items()):
            truth = shot.placement.to_cells(take.points[index, part])
            truth[0] = COLUMNS - truth[0] if mirrored else truth[0]
            if take.outside[index, part] or not _searchable(truth[None]).all():
                continue
            cell, size = np.rint(truth - target.centre).astype(int), target.blocks**2 * paper.BLOCK
            at_address = name not in origins or (
                take.varied and take.frames[index] <= take.clip.events[0] and rng.random() < 0.5
            )
            paper.set_origin(planes, *origins.setdefault(name, cell))
            wanted = at_address or rng.random() < share
            tried = wanted * NEGATIVES * (32 if models else 3)
            others = cell + rng.integers(-target.search, target.search + 1, (tried, 2))
            others = others[_searchable(others) & (np.hypot(*(others + target.centre - truth).T) > _WRONG)]
            values = read_cells(planes, np.vstack([cell, others]), places[name])
            if at_address:  # the tracker starts with no change and no offset, wherever it looks
                values[:, size:] = 128
            else:
                values[:, size:-2] += 128 - previous[name]
            # In use, the last patch is now and then not the object's.
            slip = rng.integers(-2, 3, 2) * rng.choice([0, 1, 5]) * take.varied
            previous[name] = read_cells(
                planes, (cell + slip * _searchable((cell + slip)[None]))[None], places[name][:size]
            )[0]
            if wanted:
                negatives = values[1:]
                if models:
                    scores = models[which].log_odds(np.ascontiguousarray(negatives.T), len(negatives))
                    negatives = negatives[np.argsort(-scores, kind="stable")]
                collectors[name].add(values[:1], True, 1)
                collectors[name].add(negatives[:NEGATIVES].copy(), False, 1)
    return {name: collector.samples() for name, collector in collectors.items()}


def _searchable(cells: np.ndarray) -> np.ndarray:
    left, top, right, bottom = paper.SEARCHABLE
    return (left < cells[:, 0]) & (cells[:, 0] < right - 1) & (top < cells[:, 1]) & (cells[:, 1] < bottom - 1)
