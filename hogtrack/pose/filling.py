"""Filling the gaps in joints' paths."""

import numpy as np

from hogtrack.arrays import Flags, Floats, Ints
from hogtrack.options import Fill


def known_joints(poses: Floats) -> Flags:
    """(frames, joints): which joints of poses (frames, joints, axes) have a place."""
    return ~np.isnan(poses[..., 0])


def gap_ends(known: Flags) -> tuple[Ints, Ints]:
    """For each entry, the nearest known frames at or before it and at or after it; -1 or `frames` if none."""
    frames = np.arange(len(known))[:, None]
    before = np.maximum.accumulate(np.where(known, frames, -1))
    after = np.minimum.accumulate(np.where(known, frames, len(known))[::-1])[::-1]
    return before, after


def fill_gaps(poses: Floats, times: Floats, method: Fill = "linear") -> Floats:
    """Poses (frames, joints, axes) with each NaN joint filled that is known both earlier and later."""
    known, filled = known_joints(poses), poses.copy()
    if known.all():
        return filled
    before, after = gap_ends(known)
    frame, joint = np.nonzero(~known & (before >= 0) & (after < len(poses)))
    start, stop = before[frame, joint], after[frame, joint]
    first, last = poses[start, joint], poses[stop, joint]
    length = (times[stop] - times[start])[:, None]
    share = (times[frame] - times[start])[:, None] / length
    steps: dict[Fill, Floats | float] = {"nearest": np.ceil(share - 0.5), "previous": 0.0, "next": 1.0}
    filled[frame, joint] = first + steps.get(method, share) * (last - first)
    if method == "cubic":
        # A Hermite curve, with the slope at each end of the parabola through that end's two neighbours.
        # It is local, so one bad point cannot bend the rest of the path as it would a spline.
        def bend(end: Ints, beyond: Ints) -> Floats:
            exists = (beyond >= 0) & (beyond < len(poses)) & (beyond != end)
            beyond = np.where(exists, beyond, frame)
            step = (times[beyond] - times[end])[:, None]
            outer = (poses[beyond, joint] - poses[end, joint]) / step
            change = (outer - (last - first) / length) * length**2 / (length + np.abs(step))
            return np.where(exists[:, None], change, 0)

        leaving = bend(start, before[np.maximum(start - 1, 0), joint])
        arriving = bend(stop, after[np.minimum(stop + 1, len(poses) - 1), joint])
        filled[frame, joint] += share * (1 - share) * ((1 - share) * leaving - share * arriving)
    return filled
