"""Trains the pose cascade on the corpus's model-labelled joints."""

from itertools import pairwise

import numpy as np
from rich.progress import track

from hogtrack.pose import cascade
from hogtrack.result import JOINTS
from hogtrack.shapes import ShapeStage
from hogtrack.tracking.evidence import Evidence
from training.corpus import CLUB, FIRST_JOINT, HANDS, Clip
from training.regression import Examples, StageRecipe, fit_stage
from training.takes import Take, over_takes

_COPIES = {"clips": 6, "golfdb": 2}
_MOST_FRAMES = 30
_REACHES = (6, 4, 4, 3, 3, 2.5, 2.5, 2, 2, 1.5, 1.5, 1.5)
_STAGES_A_DRAW = 3  # fresh takes follow, so that later stages meet errors like those on unseen golfers

_CHAINS = [("head", "shoulder", "elbow", "wrist", "hands"), ("shoulder", "hip", "knee", "ankle")]
_NAMES = [*JOINTS, "hands"]


def _limbs() -> list[tuple[int, int]]:
    def index(side: str, part: str) -> int:
        return _NAMES.index(part if part in _NAMES else f"{side}_{part}")

    sides = ("left", "right")
    along = [
        (index(side, a), index(side, b)) for side in sides for chain in _CHAINS for a, b in pairwise(chain)
    ]
    return along + [(index("left", part), index("right", part)) for part in ("shoulder", "hip", "head")]


def train_pose(clips: list[Clip], rng: np.random.Generator) -> list[ShapeStage]:
    stages: list[ShapeStage] = []
    for first in range(0, len(_REACHES), _STAGES_A_DRAW):
        takes = [take for take in over_takes(_examples, clips, _COPIES, rng, "Pose samples") if take]
        planes, _, shapes, known, targets = (np.concatenate(column) for column in zip(*takes, strict=True))
        del takes
        examples = Examples(planes, np.arange(len(planes), dtype=np.int32), shapes, known, targets)
        examples = examples._replace(shapes=cascade.fit_shapes(planes, shapes, known, stages))
        for reach in track(_REACHES[first : first + _STAGES_A_DRAW], "Boosting pose", transient=True):
            stages.append(fit_stage(examples, StageRecipe(200, reach, probes=1200), _limbs(), rng))
            examples = examples._replace(shapes=stages[-1].apply(*examples[:4]))
    return stages


def _examples(take: Take) -> Examples | None:
    rng, clip, evidence = take.rng, take.clip, Evidence()
    posed = ~np.isnan(take.points[:, HANDS:]).any(axis=(1, 2))
    mirrored = take.mirrored != clip.left_handed
    bodies, points, frames = [], [], []
    for index, shot in take.shots():
        if posed[index] and rng.random() < _MOST_FRAMES / posed.sum():
            evidence.update(shot)
            bodies.append(cascade.body_planes(evidence.planes))
            points.append(cascade.to_body(shot.placement.to_cells(take.points[index]), mirrored))
            frames.append(take.frames[index])
    if not bodies:
        return None
    truth, count = np.array(points), len(points)
    joints = truth[:, FIRST_JOINT:]
    if clip.left_handed:
        joints = joints[:, cascade.OTHER_SIDE]
    # What the tracker gives is a little off, and now and then far off or missing.
    hands = truth[:, HANDS] + rng.normal(0, np.where(rng.random((count, 1)) < 0.05, 3, 0.5), (count, 2))
    club = np.where(rng.random((count, 1)) < 0.15, np.nan, truth[:, CLUB])
    progress = cascade.swing_progress(np.array(frames), clip.events) + rng.normal(0, 0.15, count)
    shapes, known = cascade.starting_point(hands, club, progress, clip.view == "face-on")
    targets = np.concatenate([joints, truth[:, HANDS, None], shapes[:, -1:]], axis=1)
    return Examples(cascade.pose_planes(bodies, mirrored), np.arange(count), shapes, known, targets)
