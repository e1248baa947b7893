"""Trains the paper's two classifiers, on patches from the search window."""

from functools import partial

import numpy as np

from hogtrack.arrays import Bytes, Floats, Ints
from hogtrack.golfers.stage import COLUMNS, GOLFER_HEIGHT
from hogtrack.tracking import paper
from hogtrack.trees import Classifier
from training.boosting import Recipe, Samples, table_places, transposed
from training.clip import CLUB, HANDS
from training.job import Job
from training.sampling import Collector, read_cells
from training.takes import Plan, Take

NEGATIVES = 11  # to each positive, as in the paper
TARGETS = {"hands": (HANDS, paper.HANDS), "club": (CLUB, paper.CLUB)}
_MOST_FRAMES = 40
_WRONG = 0.05 * GOLFER_HEIGHT


def train_paper(job: Job) -> dict[str, list[Classifier]]:
    """A first round reads descriptors from a table, to find hard negatives. The second reads in place."""
    targets = [target for _, target in TARGETS.values()]
    miners: list[Classifier | None] = [None] * len(targets)
    takes = []
    for trees, in_place in ((128, False), (512, True)):
        takes += job.over_takes(partial(_patches, miners), Plan({"clips": 5}, slow_share=0.15), "Patches")
        places = [target.places if in_place else table_places(len(target.places)) for target in targets]
        problems = [(transposed([take[i] for take in takes]), places[i]) for i in range(len(targets))]
        models = job.boost_each(["paper"], problems, Recipe(trees, shrinkage=0.35))
        miners = [None if job.keeps("paper", i) else model for i, model in enumerate(models)]
    return {"paper": models}


def _patches(miners: list[Classifier | None], take: Take) -> list[Samples]:
    """The descriptors of one take, shown right-handed. With a miner, the negatives are hard ones."""
    mirrored = take.left_handed
    samplers = [
        _Sampler(target, take, miner) for (_, target), miner in zip(TARGETS.values(), miners, strict=True)
    ]
    share, usable = take.share(_MOST_FRAMES), take.usable
    for index, shot in take.shots():
        if not usable[index]:
            continue
        planes = paper.descriptor_planes(shot.luma[:, ::-1] if mirrored else shot.luma)
        for sampler, (part, _) in zip(samplers, TARGETS.values(), strict=True):
            truth = shot.placement.to_cells(take.points[index, part])
            truth[0] = COLUMNS - truth[0] if mirrored else truth[0]
            if not take.outside[index, part] and _searchable(truth[None]).all():
                sampler.see(
                    planes, truth, take.frames[index] <= take.clip.events[0], take.rng.random() < share
                )
    return [sampler.collector.samples() for sampler in samplers]


class _Sampler:
    """Follows one object through a take, as the tracker would if it were always right."""

    def __init__(self, target: paper.Target, take: Take, miner: Classifier | None) -> None:
        self._target, self._places, self._rng = target, target.places, take.rng
        self._miner, self.collector = miner, Collector(self._places)
        self._origin = self._last_cell = np.zeros(2, int)
        self._last_planes: Bytes | None = None

    def see(self, planes: Bytes, truth: Floats, at_address: bool, wanted: bool) -> None:
        cell = np.rint(truth - self._target.centre).astype(int)
        if self._last_planes is None:
            self._origin = cell
        is_start = self._last_planes is None or (at_address and self._rng.random() < 0.3)
        if wanted or is_start:
            self._add(planes, cell, truth, None if is_start else self._last_planes)
        self._last_planes, self._last_cell = planes, cell

    def _add(self, planes: Bytes, cell: Ints, truth: Floats, last_planes: Bytes | None) -> None:
        rng, target, size = self._rng, self._target, self._target.blocks**2 * paper.BLOCK
        others = cell + rng.integers(
            -target.search, target.search + 1, (NEGATIVES * (32 if self._miner else 3), 2)
        )
        others = others[_searchable(others) & (np.hypot(*(others + target.centre - truth).T) > _WRONG)]
        cells = np.vstack([cell, others])
        paper.set_origin(planes, *self._origin)
        values = read_cells(planes, cells, self._places)
        if last_planes is None:  # the tracker starts with no change and no offset, wherever it looks
            values[:, size:] = 128
        else:
            last_cells = self._last_cell[None]
            if rng.random() < 0.5:
                # A tracker that has gone astray compares the object with some other patch, and that
                # patch with itself. Unless it learns that, it stays on the first still thing it meets.
                last_cells = np.vstack([others[:1] if rng.random() < 0.5 else last_cells, others])
            values[:, size:-2] += 128 - read_cells(last_planes, last_cells, self._places[:size])
        negatives = values[1:]
        if self._miner:
            scores = self._miner.log_odds(np.ascontiguousarray(negatives.T), len(negatives))
            negatives = negatives[np.argsort(-scores, kind="stable")]
        self.collector.add(values[:1].copy(), True, 1)
        self.collector.add(negatives[:NEGATIVES].copy(), False, 1)


def _searchable(cells: np.ndarray) -> np.ndarray:
    left, top, right, bottom = paper.SEARCHABLE
    return (left < cells[:, 0]) & (cells[:, 0] < right - 1) & (top < cells[:, 1]) & (cells[:, 1] < bottom - 1)
