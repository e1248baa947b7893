"""`python -m training.evidence_experiment CORPUS`: what each kind of evidence adds, a frame at a time."""

from functools import partial
from itertools import chain
from pathlib import Path

import numpy as np
import typer

from hogtrack.arrays import Floats, Ints
from hogtrack.evaluation import POINT_TOLERANCE
from hogtrack.features.channels import CHANNELS, MAGNITUDE
from hogtrack.golfers.stage import GOLFER_HEIGHT
from hogtrack.model_files import load_models
from hogtrack.tracking import evidence as planes
from hogtrack.tracking.candidates import check_arms, find_hands, find_heads, score_clubs
from hogtrack.tracking.evidence import Evidence
from hogtrack.trees import Classifier
from training.boosting import Recipe, Samples, boost_each, transposed
from training.clip import CLUB, HANDS
from training.corpus import read_corpus
from training.finders import finder_places, sample_points
from training.takes import Plan, Take, over_takes

_PAPER = [*range(MAGNITUDE, CHANNELS), *range(planes.HOG_CHANGE, planes.CONTRAST)]
_COLOUR = [*range(MAGNITUDE), planes.WARMTH, planes.CONTRAST]
KINDS = {
    "oriented gradients, their change, the offset": _PAPER,
    "+ brightness and colour": _PAPER + _COLOUR,
    "+ motion and foreground": list(range(planes.SHARP)),
}
_JUDGED = "+ arms and shaft"


def _uses(places: Ints, sharp_planes: list[int]) -> Ints:
    """The features on these planes, on their blurred copies, and on those that give the place."""
    return np.flatnonzero(
        (places[:, 0] >= planes.ACROSS) | np.isin(places[:, 0] % planes.SHARP, sharp_planes)
    )


def _best_of_each(evidence: Evidence, finders: dict[str, list[Classifier]]) -> dict[str, list[Floats]]:
    found = {
        kind: [find_hands(evidence, hands), find_heads(evidence, head)]
        for kind, (hands, head) in finders.items()
    }
    (hands, heads), models = found[list(KINDS)[-1]], load_models()
    hands = check_arms(evidence, models["arms"][0], hands.copy())
    clubs = score_clubs(evidence, models["club"][0], hands, heads)
    return found | {_JUDGED: [hands, clubs[np.argsort(-clubs[:, 2] - hands[clubs[:, 3].astype(int), 2])]]}


def _judge(finders: dict[str, list[Classifier]], take: Take) -> list[tuple[str, int, bool]]:
    evidence, hits = Evidence(), []
    for index, shot in take.shots():
        evidence.update(shot)
        if take.clip.checked[index]:
            truths = shot.placement.to_cells(take.points[index, [HANDS, CLUB]])
            for kind, found in _best_of_each(evidence, finders).items():
                for part in np.flatnonzero(~np.isnan(truths[:, 0])).tolist():
                    misses = np.hypot(*(found[part][:1, :2] - truths[part]).T)
                    hits.append((kind, part, bool((misses <= POINT_TOLERANCE * GOLFER_HEIGHT).any())))
    return hits


def main(corpus: Path) -> None:
    """Train finders on each set of planes from the same samples, and judge their best candidates."""
    rng, clips, shipped = np.random.default_rng(0), read_corpus(corpus), load_models()
    places, parts = finder_places(rng), []
    for miners in ([], [shipped["hands"][0], shipped["head"][0]]):
        plan = Plan({"clips": 3, "stills": 1})
        parts += over_takes(partial(sample_points, places, miners), clips, plan, rng, "Samples")
    samples, finders = [transposed([part[i] for part in parts]) for i in range(2)], {}
    for kind, chosen in KINDS.items():
        problems = [
            (Samples(table[_uses(where, chosen)], positive, weights), where[_uses(where, chosen)])
            for (table, positive, weights), where in zip(samples, places, strict=True)
        ]
        finders[kind] = boost_each(problems, Recipe(416, shrinkage=0.3), rng, kind)
    plan = Plan({"clips": 1}, varied=False)
    hits = list(
        chain(*over_takes(partial(_judge, finders), read_corpus(corpus, "val"), plan, rng, "Judging"))
    )
    print("| evidence | hands | club |\n|---|---|---|")
    for kind in (*KINDS, _JUDGED):
        rights = [[right for *key, right in hits if key == [kind, part]] for part in range(2)]
        print(
            f"| {kind} |", " | ".join(f"{100 * np.mean(right):.1f} ({len(right)})" for right in rights), "|"
        )


if __name__ == "__main__":
    typer.run(main)
