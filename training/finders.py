"""Trains the recognisers of hands and club heads, and the judge of a pair of them."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from hogtrack.arrays import Floats, Ints
from hogtrack.golfers.stage import GOLFER_HEIGHT
from hogtrack.model_files import Models
from hogtrack.tracking import candidates, pairs
from hogtrack.tracking import evidence as planes
from hogtrack.tracking.evidence import Evidence
from hogtrack.trees import Classifier, Window
from training.boosting import Recipe, Samples, boost, table_places, transposed
from training.corpus import CLUB, HANDS, Clip
from training.sampling import Collector, scatter_places
from training.takes import Take, over_takes

_RIGHT, _WRONG = 0.03 * GOLFER_HEIGHT, 0.055 * GOLFER_HEIGHT  # between the two, a candidate teaches nothing
_COPIES = {"clips": 4, "golfdb": 1, "stills": 2}
_ROUNDS = (96, 320, 768)
_MOST_FRAMES = 45  # of a take, so that slow motion does not outweigh real time


def train_finders(clips: list[Clip], rng: np.random.Generator) -> dict[str, list[Classifier]]:
    """The models of hands and of heads, with rounds of hard negatives from the same takes."""
    sharp, blurred = range(planes.SHARP), range(planes.BLURRED, planes.WIDE)
    wide, place = range(planes.WIDE, planes.ACROSS), range(planes.ACROSS, planes.PLANES)
    hands = [(sharp, 900, 2.0), (blurred, 1200, 4.0), (wide, 500, 8.0), (place, 0, 0.0)]
    head = [(sharp, 1100, 1.5), (blurred, 700, 3.0), (wide, 250, 4.0), (place, 0, 0.0)]
    places = [
        scatter_places(groups, (reach, reach), rng)
        for groups, reach in ((hands, candidates.HANDS_REACH), (head, candidates.HEAD_REACH))
    ]
    models: list[Classifier] = []
    parts: list[list[Samples]] = []
    for trees in _ROUNDS:
        parts += over_takes(
            partial(_sample_points, places, models), clips, _COPIES, rng, "Hands and head samples"
        )
        models = [
            boost(transposed([part[i] for part in parts]), places[i], Recipe(trees, slack=3), rng, name)
            for i, name in enumerate(("hands", "head"))
        ]
    return {"hands": models[:1], "head": models[1:]}


def train_pairs(clips: list[Clip], finders: Models, rng: np.random.Generator) -> list[Classifier]:
    """The model that says whether a club runs from given hands to a given head."""
    model, parts = None, []
    for trees in (256, 1024):
        work = partial(_sample_pairs, *finders["hands"], *finders["head"], model)
        parts += over_takes(work, clips, {"clips": 5, "stills": 3}, rng, "Club samples")
        recipe = Recipe(trees, shrinkage=0.15, features_per_tree=150)
        model = boost(transposed(parts), table_places(pairs.FEATURES), recipe, rng, "club")
    assert model
    return [model]


def _labelled(take: Take) -> Iterator[tuple[Evidence, Floats, float, bool]]:
    """For a spread of the take's shots: the evidence, club and hands in cells, a weight, and `club_out`."""
    evidence, clip = Evidence(), take.clip
    share = _MOST_FRAMES / max((~np.isnan(take.stances[:, 0])).sum(), 1)
    top, follow_through = clip.events[3], np.nanmax(clip.events[:7], initial=0)
    for index, shot in take.shots():
        frame = take.frames[index]
        # The downswing is over in a few frames, and the dense labels lack the hardest of them.
        worth = (2 if top < frame <= follow_through else 1) * (2 if clip.checked[frame] else 1)
        wanted = take.rng.random() < share * worth
        if wanted or shot.is_reference:
            evidence.update(shot)
        if wanted:
            points = np.where(take.outside[index, :2, None], np.nan, take.points[index, :2])
            yield (
                evidence,
                shot.placement.to_cells(points),
                max(worth * min(share, 1), 1),
                take.club_out[index],
            )


def _apart(found: Floats, truth: Floats) -> Floats:
    """Distances from the truth; infinite when there is no true point."""
    return np.nan_to_num(np.hypot(*(found[:, :2] - truth).T), nan=np.inf)


def _within(window: Window, cells: Floats) -> Floats:
    return cells[((cells >= window[:2]) & (cells < window[2:])).all(axis=1)]


def _sample_points(places: list[Ints], models: list[Classifier], take: Take) -> list[Samples]:
    rng, collectors = take.rng, [Collector(each) for each in places]
    parts = (
        (HANDS, candidates.HANDS_WINDOW, candidates.find_hands),
        (CLUB, candidates.HEAD_WINDOW, candidates.find_heads),
    )
    for evidence, points, weight, club_out in _labelled(take):
        for i, (part, window, find) in enumerate(parts):
            truth, window = points[part], window.clipped(*evidence.visible)
            if np.isnan(truth[0]) and not (part == CLUB and club_out):
                continue
            positives = _within(window, truth + rng.uniform(-0.4, 0.4, (1, 2)))
            collectors[i].add_cells(evidence.planes, positives, True, weight)
            negatives = _within(window, truth + rng.normal(0, 4, (1, 2)))
            if models:
                found = find(evidence, models[i])
                negatives = np.concatenate([found[_apart(found, truth) > _WRONG][:3, :2], negatives])
            else:
                negatives = np.concatenate([rng.uniform(window[:2], window[2:], (3, 2)), negatives])
            collectors[i].add_cells(
                evidence.planes, negatives[_apart(negatives, truth) > _WRONG], False, weight
            )
    return [collector.samples() for collector in collectors]


def _sample_pairs(
    hands_model: Classifier, head_model: Classifier, model: Classifier | None, take: Take
) -> Samples:
    rng, collector = take.rng, Collector(table_places(pairs.FEATURES))
    for evidence, points, weight, club_out in _labelled(take):
        if np.isnan(points[HANDS, 0]) or (np.isnan(points[CLUB, 0]) and not club_out):
            continue
        found = candidates.find_hands(evidence, hands_model), candidates.find_heads(evidence, head_model)
        ends, _, _ = candidates.pair_up(*found)
        if not np.isnan(points[CLUB, 0]):  # the true pair, as roughly as unseen golfers are found
            true = points[[HANDS, CLUB]].ravel() + rng.normal(0, (0.7, 0.7, 0.5, 0.5))
            # The head given as too near or too far along the true shaft, and true hands with other heads.
            slid = np.concatenate([true[:2], true[:2] + (true[2:] - true[:2]) * rng.uniform(0.4, 1.35)])
            ends = np.concatenate([[true, slid], ends]).astype(np.float32)
        if not len(ends):
            continue
        table = pairs.pair_features(evidence, ends)
        errors = np.maximum(_apart(ends, points[HANDS]), _apart(ends[:, 2:], points[CLUB]))
        wrong = np.flatnonzero(errors > _WRONG)
        if model:
            hardest = wrong[np.argsort(-model.log_odds(table, len(ends))[wrong], kind="stable")]
        else:
            hardest = wrong
        chosen = np.union1d(hardest[:4], rng.permutation(wrong)[:3])
        collector.add(table[:, chosen].T, False, weight)
        collector.add(table[:, np.flatnonzero(errors < _RIGHT)[:2]].T, True, weight)
    return collector.samples()
