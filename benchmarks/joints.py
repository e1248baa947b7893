"""`python -m benchmarks.joints CORPUS`: each joint and angle, beside the mean pose of the phase."""

from collections import defaultdict
from pathlib import Path

import numpy as np
import typer

from benchmarks.accuracy import judge_all
from hogtrack import Options
from hogtrack.arrays import Floats
from hogtrack.evaluation import POINT_TOLERANCE
from hogtrack.geometry import CANONICAL_JOINTS, JOINT_ANGLES, angle_at
from hogtrack.labels import read_labels
from hogtrack.pose.cascade import OTHER_SIDE, swing_progress
from hogtrack.result import JOINTS
from training.corpus import FIRST_JOINT, Clip, read_corpus

_STEPS = 4  # mean poses between two events


def _box(corpus: Path, clip: Clip) -> tuple[Floats, float] | None:
    """The labelled body box's centre and height."""
    body = read_labels(corpus / "labels" / f"{clip.name}.json").body
    return body and (np.add(body[:2], np.divide(body[2:], 2)), body[3])


def _phases(clip: Clip) -> Floats:
    return np.rint(_STEPS * swing_progress(np.arange(len(clip.points)), clip.events))


def mean_poses(corpus: Path) -> dict[tuple[bool, float], Floats]:
    """For each view and phase of the training clips, the joints about the body box, in its heights."""
    poses = defaultdict(list)
    for clip in read_corpus(corpus):
        if clip.kind == "clips" and (box := _box(corpus, clip)):
            phases = _phases(clip)
            for phase in np.unique(phases):
                joints = clip.points[phases == phase, FIRST_JOINT:]
                if len(joints := joints[~np.isnan(joints).any(axis=(1, 2))]):
                    poses[clip.view == "face-on", phase].append((joints.mean(axis=0) - box[0]) / box[1])
    return {key: np.mean(found, axis=0) for key, found in poses.items()}


def main(corpus: Path, models: Path | None = None) -> None:
    """The baseline is given the labelled box, view, hand and events."""
    means = mean_poses(corpus)
    clips = [clip for clip in read_corpus(corpus, "val") if clip.kind == "clips" and _box(corpus, clip)]
    rows = []  # truth, ours and the baseline of each labelled frame, in heights
    for clip, (result, labels) in zip(clips, judge_all(clips, Options(models=models)), strict=True):
        frames = {frame.frame: frame.joints for swing in result.swings for frame in swing.frames}
        centre, height = _box(corpus, clip)
        for number in labels.points:
            found = (frames.get(number, {}).get(name) for name in JOINTS)
            ours = [(joint.x, joint.y) if joint else (np.inf, np.inf) for joint in found]
            mean = means[clip.view == "face-on", _phases(clip)[number]]
            mean = mean[OTHER_SIDE] * (-1, 1) if clip.left_handed else mean
            poses = np.array([clip.points[number, FIRST_JOINT:], ours, centre + mean * height])
            rows.append((poses[..., 0] + 1j * poses[..., 1]) / labels.golfer_height)
    truth, *estimates = np.moveaxis(rows, 1, 0)

    print("| joint | labels | hogtrack, % right | mean pose |\n|---|---|---|---|")
    for index, name in enumerate(JOINTS):
        shown = ~np.isnan(truth[:, index])
        right = (np.mean(abs(pose - truth)[shown, index] <= POINT_TOLERANCE) for pose in estimates)
        print(f"| {name} | {shown.sum()} |", " | ".join(f"{100 * share:.0f}" for share in right), "|")
    print("\n| angle | hogtrack, median error in degrees | mean pose |\n|---|---|---|")
    for corner in JOINT_ANGLES.values():
        columns = [CANONICAL_JOINTS.index(joint) for joint in corner]
        errors = (abs(angle_at(*pose.T[columns]) - angle_at(*truth.T[columns])) for pose in estimates)
        print(f"| {JOINTS[columns[1]]} |", " | ".join(f"{np.nanmedian(error):.1f}" for error in errors), "|")


if __name__ == "__main__":
    typer.run(main)
