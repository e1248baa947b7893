"""The outlier detector of pose refinement, trained on labelled poses with simulated spikes."""

from collections.abc import Iterator

import numpy as np

from hogtrack.arrays import Floats, Ints
from hogtrack.pose.filling import fill_gaps, known_joints
from hogtrack.pose.inversion import find_inversions, invert
from hogtrack.pose.outliers import FEATURES, outlier_table
from hogtrack.pose.refinement import distinct_frames, unbroken_paths
from hogtrack.trees import Classifier
from training.boosting import Recipe, Samples, table_places, transposed
from training.clip import FIRST_JOINT, Clip
from training.faults import with_spikes
from training.job import Job

_RECIPE = Recipe(trees=256, shrinkage=0.2, samples_per_tree=20_000, features_per_tree=30, most_weight=200)
_TAKES = 24  # of each clip
_SHORTEST, _LONGEST = 20, 150  # frames of a take
_LEAST_POSED = 0.4  # of the frames from the first pose to the last
_KEPT_NEGATIVES = 0.2
_LEAST_HARM = 0.01  # golfer heights: the cost of removing even a joint that filling would put back


def train_outliers(job: Job) -> dict[str, list[Classifier]]:
    parts = [
        _samples(poses, clip.weight, job.rng)
        for clip in filter(has_pose_track, job.clips)
        for poses in _takes(clip, job.fewer(_TAKES), job.rng)
    ]
    return {"outliers": [job.boost("outliers", transposed(parts), table_places(FEATURES), _RECIPE)]}


def has_pose_track(clip: Clip) -> bool:
    """Whether its joints are labelled on enough frames, close enough together, to show how they move."""
    posed = _posed(clip)
    return len(posed) >= _SHORTEST and len(posed) >= _LEAST_POSED * (np.ptp(posed) + 1)


def _posed(clip: Clip) -> Ints:
    return np.flatnonzero(known_joints(clip.points[:, FIRST_JOINT:]).any(axis=1))


def _takes(clip: Clip, count: int, rng: np.random.Generator) -> Iterator[Floats]:
    """The clip's poses as other cameras and estimators might give them."""
    posed = _posed(clip)
    poses = clip.points[posed[0] : posed[-1] + 1, FIRST_JOINT:] / clip.height
    for _ in range(count):
        # Down to about 15 frames a second of real time, whatever the clip's own speed.
        stride = round(max(len(poses) / 30, 1) ** rng.random())
        take = poses[rng.integers(stride) :: stride]
        take = invert(take, find_inversions(take, np.zeros(len(take), int))) * rng.uniform(0.85, 1.15)
        if rng.random() < 0.3:  # an estimator that smooths
            take = (take[:-2] + 2 * take[1:-1] + take[2:]) / 4
        if rng.random() < 0.15:  # repeated frames, on which an estimator never quite repeats itself
            take = take.repeat(rng.integers(1, 4, len(take)), axis=0)
        if rng.random() < 0.2:
            take = np.dstack([take, np.zeros(take.shape[:2])]) @ np.linalg.qr(rng.normal(size=(3, 3)))[0]
        start = rng.integers(max(len(take) - _LONGEST, len(take) // 4) + 1)
        take = take[start : start + _LONGEST]
        take = take + rng.normal(0, rng.choice([0.0003, 0.001, 0.004]), take.shape)
        # A joint that jumps and stays is the rules' business: the sound frame before the jump must be kept.
        take[rng.integers(len(take)) :, rng.integers(take.shape[1])] += rng.normal(0, 0.15, take.shape[2])
        yield take


def _samples(clean: Floats, weight: float, rng: np.random.Generator) -> Samples:
    clean = clean[distinct_frames(clean)]
    times = np.arange(len(clean), dtype=float)
    spiked = with_spikes(clean, rng, stretch=int(rng.choice([1, 1, 1, 1, 2, 3])))
    errors = np.linalg.norm(spiked - clean, axis=2)
    # A mistake counts for the error that it leaves. Filling cuts corners, so a downswing is dear to remove.
    paths = np.pad(fill_gaps(clean, times), ((1, 1), (0, 0), (0, 0)), "reflect")
    harm = np.nan_to_num(np.linalg.norm(clean - (paths[:-2] + paths[2:]) / 2, axis=2)) + _LEAST_HARM
    positive = errors > 0
    chances = np.where(positive, 1, np.minimum(_KEPT_NEGATIVES * harm / _LEAST_HARM, 1))
    costs = np.where(positive, np.maximum(errors - harm, _LEAST_HARM), harm)
    kept = np.flatnonzero(known_joints(clean) & (rng.random(chances.shape) < chances))
    features = outlier_table(unbroken_paths(spiked, times)).T[kept]
    return Samples(features, positive.ravel()[kept], weight * (costs / chances).ravel()[kept])
