"""Simulated faults of a pose estimator, on poses (frames, joints, axes) in golfer heights."""

import numpy as np

from hogtrack.arrays import Floats
from hogtrack.pose.inversion import invert

SPIKED_SHARE, SWAPPED_SHARE = 0.03, 0.05  # of joints, and of frames
SPIKE_SIZES = 0.05, 0.35
_SPIKE_LENGTHS = 1, 1, 1, 2, 2, 3
_LONGEST_SWAP = 8
_SWAPS = np.array([[1, 1, 1, 1, 1, 1], [1, 1, 1, 0, 0, 0], [0, 0, 0, 1, 1, 1]], bool)  # all, arms, legs


def with_spikes(poses: Floats, rng: np.random.Generator, stretch: int = 1) -> Floats:
    """Throw single joints off in any direction for one to three frames, or `stretch` times as long."""
    frames, joints, axes = poses.shape
    spiked = poses.copy()
    for _ in range(rng.poisson(SPIKED_SHARE * frames * joints / np.mean(_SPIKE_LENGTHS) / stretch)):
        start, joint, direction = rng.integers(frames), rng.integers(joints), rng.normal(size=axes)
        span = slice(start, start + stretch * rng.choice(_SPIKE_LENGTHS))
        clean = poses[span, joint]
        offset = rng.uniform(*SPIKE_SIZES) * direction / np.linalg.norm(direction)
        spiked[span, joint] = clean + offset * rng.uniform(0.9, 1.1, clean.shape)
    return spiked


def with_swaps(poses: Floats, rng: np.random.Generator) -> Floats:
    """Exchange left and right of the whole body, the arms or the legs, for one to eight frames."""
    pairs = np.zeros((len(poses), _SWAPS.shape[1]), bool)
    for _ in range(rng.poisson(SWAPPED_SHARE * len(poses) / ((1 + _LONGEST_SWAP) / 2))):
        start = rng.integers(len(poses))
        pairs[start : start + rng.integers(1, _LONGEST_SWAP + 1)] = rng.choice(_SWAPS)
    return invert(poses, pairs)
