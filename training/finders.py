"""Trains the recognisers of hands and club heads, and the judges of the arms and the shaft."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from hogtrack.arrays import Bytes, Flags, Floats, Ints
from hogtrack.golfers.stage import GOLFER_HEIGHT
from hogtrack.model_files import Models
from hogtrack.result import JOINTS
from hogtrack.tracking import arms, candidates, pairs
from hogtrack.tracking import evidence as planes
from hogtrack.tracking.evidence import Evidence
from hogtrack.trees import Classifier
from training.boosting import Recipe, Samples, table_places, transposed
from training.clip import CLUB, FIRST_JOINT, HANDS
from training.job import Job
from training.sampling import Collector, scatter_places, within
from training.takes import Plan, Take

_RIGHT, _WRONG = 0.03 * GOLFER_HEIGHT, 0.055 * GOLFER_HEIGHT  # between the two, a candidate teaches nothing
_HEAD = FIRST_JOINT + JOINTS.index("head")
_PLAN = Plan({"clips": 8, "golfdb": 2, "stills": 5})
_ROUNDS = (96, 256, 416)
_MOST_FRAMES = 45  # of a take, so that slow motion does not outweigh real time


def finder_places(rng: np.random.Generator) -> list[Ints]:
    """The features that the models of hands and of heads choose from."""
    sharp, blurred = range(planes.SHARP), range(planes.BLURRED, planes.WIDE)
    wide, place = range(planes.WIDE, planes.ACROSS), range(planes.ACROSS, planes.PLANES)
    hands = [(sharp, 900, 2.0), (blurred, 1200, 4.0), (wide, 500, 8.0), (place, 0, 0.0)]
    head = [(sharp, 1100, 1.5), (blurred, 700, 3.0), (wide, 250, 4.0), (place, 0, 0.0)]
    return [
        scatter_places(groups, (reach, reach), rng)
        for groups, reach in ((hands, candidates.HANDS_REACH), (head, candidates.HEAD_REACH))
    ]


def train_finders(job: Job) -> dict[str, list[Classifier]]:
    """The models of hands and of heads, with rounds of hard negatives from the same takes."""
    places = finder_places(job.rng)
    models: list[Classifier] = []
    parts: list[list[Samples]] = []
    for trees in _ROUNDS:
        parts += job.over_takes(partial(sample_points, places, models), _PLAN, "Hands and head samples")
        problems = [(transposed([part[i] for part in parts]), places[i]) for i in range(2)]
        models = job.boost_each(("hands", "head"), problems, Recipe(trees, shrinkage=0.3, slack=0.5))
    return {"hands": models[:1], "head": models[1:]}


def train_judges(job: Job) -> dict[str, list[Classifier]]:
    """The models that say whether arms lead to given hands, and whether a club runs on to a given head."""
    finders = Models(job.folder)
    models: list[Classifier] = []
    parts: list[list[Samples]] = []
    for trees in (192, 512):
        work = partial(_sample_rays, finders["hands"][0], finders["head"][0], models)
        parts += job.over_takes(work, Plan({"clips": 8, "golfdb": 1, "stills": 4}), "Arms and club samples")
        problems = [
            (transposed([part[i] for part in parts]), table_places(features))
            for i, features in enumerate((arms.FEATURES, pairs.FEATURES))
        ]
        recipe = Recipe(trees, shrinkage=0.3, features_per_tree=150)
        models = job.boost_each(("arms", "club"), problems, recipe)
    return {"arms": models[:1], "club": models[1:]}


def _labelled(take: Take) -> Iterator[tuple[Evidence, Floats, float, Flags]]:
    """For a spread of the take's shots: the evidence, the points in cells, a weight, and `outside`."""
    evidence, clip = Evidence(), take.clip
    share, usable = take.share(_MOST_FRAMES), take.usable
    top, follow_through = clip.events[3], np.nanmax(clip.events[:7], initial=0)
    for index, shot in take.shots():
        frame = take.frames[index]
        # The downswing is over in a few frames, and the dense labels lack the hardest of them.
        worth = (2 if top < frame <= follow_through else 1) * (2 if clip.checked[frame] else 1)
        wanted = usable[index] and take.rng.random() < share * worth
        if wanted or shot.is_reference:
            evidence.update(shot)
        if wanted:
            points = shot.placement.to_cells(
                np.where(take.outside[index, :, None], np.nan, take.points[index])
            )
            yield evidence, points, max(worth * min(share, 1), 1), take.outside[index]


def _is_sound(take: Take, points: Floats, found_hands: Floats) -> bool:
    """A still's hands come from wrists that are often wrong, so they count only if found there."""
    return take.clip.kind != "stills" or bool((_apart(found_hands[:2], points[HANDS]) < _RIGHT).any())


def _apart(found: Floats, truth: Floats) -> Floats:
    """Distances from the truth; infinite when there is no true point."""
    return np.nan_to_num(np.hypot(*(found[:, :2] - truth).T), nan=np.inf)


def sample_points(places: list[Ints], models: list[Classifier], take: Take) -> list[Samples]:
    rng, collectors = take.rng, [Collector(each) for each in places]
    parts = (
        (HANDS, candidates.HANDS_WINDOW, candidates.find_hands),
        (CLUB, candidates.HEAD_WINDOW, candidates.find_heads),
    )
    for evidence, points, weight, outside in _labelled(take):
        for i, (part, window, find) in enumerate(parts):
            truth, window = points[part], window.clipped(*evidence.visible)
            found = (
                find(evidence, models[i])[:, :2] if models else rng.uniform(window[:2], window[2:], (3, 2))
            )
            if (np.isnan(truth[0]) and not outside[part]) or (
                part == HANDS and not _is_sound(take, points, found)
            ):
                continue
            positives = within(window, truth + rng.uniform(-0.4, 0.4, (1, 2)))
            collectors[i].add_cells(evidence.planes, positives, True, weight)
            # Near misses; and a golfer's head, which is much like a pair of hands.
            near = np.vstack([truth + rng.normal(0, 4, 2), points[_HEAD] + rng.normal((0, -1), 1.5)])
            negatives = within(window, near[: 2 if part == HANDS else 1])
            negatives = np.concatenate([found[_apart(found, truth) > _WRONG][:3], negatives])
            collectors[i].add_cells(
                evidence.planes, negatives[_apart(negatives, truth) > _WRONG], False, weight
            )
    return [collector.samples() for collector in collectors]


def _sample_rays(
    hands_model: Classifier, head_model: Classifier, models: list[Classifier], take: Take
) -> list[Samples]:
    rng = take.rng
    collectors = [Collector(table_places(features)) for features in (arms.FEATURES, pairs.FEATURES)]

    def add(which: int, table: Bytes, errors: Floats, weight: float) -> None:
        """The right ones, and of the wrong ones the hardest and a few others."""
        wrong = np.flatnonzero(errors > _WRONG)
        if models:
            wrong = wrong[np.argsort(-models[which].log_odds(table, len(errors))[wrong], kind="stable")]
        collectors[which].add(table[:, np.union1d(wrong[:4], rng.permutation(wrong)[:3])].T, False, weight)
        collectors[which].add(table[:, np.flatnonzero(errors < _RIGHT)[:2]].T, True, weight)

    for evidence, points, weight, outside in _labelled(take):
        hands = candidates.find_hands(evidence, hands_model)
        if outside[HANDS] and len(hands):
            add(0, arms.arm_features(evidence, hands), _apart(hands, points[HANDS]), weight)
        if np.isnan(points[HANDS, 0]) or not _is_sound(take, points, hands):
            continue
        # The truth too, as roughly as it is found on unseen golfers.
        true = points[[HANDS, CLUB]].ravel() + rng.normal(0, (0.7, 0.7, 0.5, 0.5))
        tried = np.vstack([true[:2], hands[:, :2]])
        add(0, arms.arm_features(evidence, tried), _apart(tried, points[HANDS]), weight)
        if np.isnan(points[CLUB, 0]) and not outside[CLUB]:
            continue
        ends, _ = candidates.pair_up(hands[:5], candidates.find_heads(evidence, head_model))
        if not np.isnan(points[CLUB, 0]):
            slid = np.concatenate([true[:2], true[:2] + (true[2:] - true[:2]) * rng.uniform(0.4, 1.35)])
            ends = np.concatenate([[true, slid], ends]).astype(np.float32)
        if len(ends):
            errors = np.maximum(_apart(ends, points[HANDS]), _apart(ends[:, 2:], points[CLUB]))
            add(1, pairs.pair_features(evidence, ends), errors, weight)
    return [collector.samples() for collector in collectors]
