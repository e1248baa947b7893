"""The learned outlier detector: boosted trees on each joint's displacements in a two-sided window."""

import numpy as np

from hogtrack.arrays import Bytes, Flags, Floats
from hogtrack.result import JOINTS
from hogtrack.trees import Classifier, new_table

_REACH = 9  # frames on each side
_CHORDS = ((1, 1), (1, 2), (2, 1), (2, 2), (1, 3), (3, 1), (3, 3))  # frames before and after
_FINE = 0.002  # golfer heights; shorter distances are all alike
_PER_DOUBLING = 24  # of a distance, in a feature's byte
# Each joint moves much as this one does, even in a downswing.
_PARTNERS = [
    JOINTS.index(name)
    for name in (
        *("left_shoulder", "head", "head", "left_wrist", "right_wrist", "right_wrist", "left_wrist"),
        *("right_hip", "left_hip", "left_hip", "right_hip", "left_knee", "right_knee"),
    )
]
FEATURES = 55
_LEAST_ODDS = 3.0  # log odds; training gives the rare spikes half of all the weight


def find_outliers(paths: Floats, model: Classifier) -> Flags:
    """(frames, joints): the spikes in paths (frames, joints, axes), in golfer heights and without gaps."""
    log_odds = model.log_odds(outlier_table(paths), len(paths) * len(JOINTS))
    return log_odds.reshape(len(paths), -1) > _LEAST_ODDS


def outlier_table(paths: Floats) -> Bytes:
    """A column of features for each joint of each frame.

    All are distances or their ratios, so they serve for any view, either hand and any number of axes.
    """
    count = len(paths)
    padded = np.pad(np.moveaxis(paths, 2, 0).astype(np.float32), ((0, 0), (_REACH,) * 2, (0, 0)), "reflect")

    def at(lag: int, series: np.ndarray = padded) -> np.ndarray:
        return series[..., _REACH + lag : _REACH + lag + count, :]

    def from_median(stride: int, series: Floats = padded) -> Floats:
        return at(0, series) - _median_of_seven([at(stride * lag, series) for lag in range(-3, 4)])

    here, steps = at(0), _levels(np.diff(padded, axis=1))  # step 0 leaves the frame, and step -1 enters it
    offsets = [from_median(1), from_median(3), from_median(1, padded - padded[..., _PARTNERS])]
    offsets += [here - at(-a) - (at(b) - at(-a)) * (a / (a + b)) for a, b in _CHORDS]
    offsets += [here - at(lag) for lag in (-4, -3, -2, 2, 3, 4)]
    offsets += [at(b) - at(-a) for a, b in _CHORDS]
    distances = _levels(np.stack(offsets, axis=1))
    strays, bends, chords = distances[:3], distances[3 : 3 + len(_CHORDS)], distances[-len(_CHORDS) :]

    nearby = np.stack([at(lag, steps) for lag in range(-4, 4)])
    entry, leaving = nearby[:4].max(axis=0), nearby[4:].max(axis=0)
    jump = np.minimum(entry, leaving)  # a spike has a jump on both sides
    pace = _median_of_seven([*nearby[:3], *nearby[4:]])
    jitter = np.sort(bends[0], axis=0)[count * 3 // 4]
    unrest = np.sort(bends[0], axis=1)[:, [-4]]  # of the rest of the body
    ratios = [*(bends - chords), *(strays - pace), strays[0] - jitter, strays[0] - unrest, jump - pace]
    context = [jump, pace, jitter, unrest, bends[0][:, _PARTNERS], strays[0][:, _PARTNERS]]
    frames = np.arange(count)[:, None]
    context += [np.minimum(frames, frames[::-1]).clip(0, _REACH), (np.arange(len(JOINTS)) + 1) // 2]
    context += [np.minimum(nearby[3], nearby[4]), np.maximum(nearby[3], nearby[4]), bends.min(axis=0)]

    features = np.empty((FEATURES, count, len(JOINTS)), np.float32)
    rows = (*distances, *nearby, *context, *(ratio / 2 + 128 for ratio in ratios))
    for feature, row in zip(features, rows, strict=True):
        feature[:] = row
    table = new_table(FEATURES, count * len(JOINTS))
    table[:, : count * len(JOINTS)] = features.clip(0, 255, out=features).reshape(FEATURES, -1)
    return table


def _levels(offsets: Floats) -> Floats:
    """The lengths of offsets (axes, ...) on a log scale."""
    return np.log2(1 + np.einsum("i...,i...->...", offsets, offsets) / _FINE**2) * (_PER_DOUBLING / 2)


def _median_of_seven(values: list[Floats]) -> Floats:
    """By a sorting network, which is several times faster than np.median on so short an axis."""
    pairs = (
        (0, 5),
        (0, 3),
        (1, 6),
        (2, 4),
        (0, 1),
        (3, 5),
        (2, 6),
        (2, 3),
        (3, 6),
        (4, 5),
        (1, 4),
        (1, 3),
        (3, 4),
    )
    for low, high in pairs:
        values[low], values[high] = (
            np.minimum(values[low], values[high]),
            np.maximum(values[low], values[high]),
        )
    return values[3]
