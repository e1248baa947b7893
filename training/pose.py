"""Trains the pose cascade on labelled joints."""

import numpy as np

from hogtrack.pose import cascade
from hogtrack.result import JOINTS
from hogtrack.shapes import ShapeStage
from hogtrack.tracking.evidence import Evidence
from training.clip import CLUB, FIRST_JOINT, HANDS
from training.job import Job
from training.regression import LIMBS, Examples, StageRecipe, fit_stages
from training.takes import Plan, Take

_PLAN = Plan({"clips": 6, "golfdb": 3}, slow_share=0.2, most_backdrop=0.75)
_GRIP = [(JOINTS.index(f"{side}_wrist"), cascade.HANDS) for side in ("left", "right")]
_MOST_FRAMES = 24
_REACHES = (6, 5, 4, 4, 3, 3, 2.5, 2.5, 2, 2, 1.5, 1.5)
_STAGES_A_DRAW = 3  # fresh takes follow, so that later stages meet errors like those on unseen golfers


def train_pose(job: Job) -> dict[str, list[ShapeStage]]:
    stages: list[ShapeStage] = []
    for first in range(0, len(_REACHES), _STAGES_A_DRAW):
        takes = list(filter(None, job.over_takes(_examples, _PLAN, "Pose samples", lambda c: c.has_phases)))
        if not takes:
            return job.keep("pose")
        examples = Examples(*(np.concatenate(column) for column in zip(*takes, strict=True)))
        del takes
        recipes = [StageRecipe(job.fewer(200), reach) for reach in _REACHES[first : first + _STAGES_A_DRAW]]
        stages += fit_stages(examples, stages, recipes, [*LIMBS, *_GRIP], job.rng)
    return {"pose": stages}


def _examples(take: Take) -> Examples | None:
    rng, clip, evidence = take.rng, take.clip, Evidence()
    posed = np.isfinite(take.points[:, HANDS:].sum(axis=(1, 2)))
    mirrored = take.left_handed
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
    return Examples(cascade.pose_planes(bodies, mirrored), shapes, known, targets)
