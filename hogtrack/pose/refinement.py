"""GolfMate's pose refinement, on arrays from any source."""

from typing import NamedTuple

import numpy as np

from hogtrack.arrays import Flags, Floats
from hogtrack.options import Fill
from hogtrack.pose import rules
from hogtrack.pose.filling import fill_gaps, gap_ends, known_joints
from hogtrack.pose.inversion import find_inversions, invert
from hogtrack.pose.outliers import find_outliers
from hogtrack.result import JOINTS
from hogtrack.trees import Classifier

_FEWEST_FRAMES = 5  # distinct ones; fewer cannot show which of them is wrong
_SHORT_GAP = 3  # frames; this many are always filled
_LONG_GAP = 0.1  # of all the frames; this many are filled if the joint moved little
_LITTLE_MOVE = 0.2  # golfer heights


class Refined(NamedTuple):
    poses: Floats
    inverted: Flags  # (frames, 6): the pairs, from shoulders to ankles, whose sides were exchanged
    removed: Flags  # (frames, joints): the outliers, after that exchange


def refine(
    poses: Floats,
    times: Floats,
    detector: Classifier,
    *,
    fill: Fill = "linear",
    planted: Flags | None = None,
    gripping: Flags | None = None,
    hands: Floats | None = None,
) -> Refined:
    """Undo left-right inversions, remove outliers and fill gaps. Every other joint stays just as it is.

    `poses` is (frames, 13, 2 or 3) in golfer heights, NaN where a joint is unknown, and `times` increase.
    The ankle rules apply in the frames flagged `planted` (feet set, seen face-on), and the wrist rule in
    those flagged `gripping`. `hands` (frames, 2) tells that rule which wrist is the wrong one.
    """
    if poses.shape[1:] not in ((len(JOINTS), 2), (len(JOINTS), 3)) or times.shape != poses.shape[:1]:
        raise ValueError(f"poses must be (frames, {len(JOINTS)}, 2 or 3), with a time for each frame")
    if not (np.diff(times) > 0).all():
        raise ValueError("times must increase")
    poses = np.where(np.isfinite(poses).all(axis=2, keepdims=True), poses, np.nan)
    never = np.zeros(len(poses), bool)
    fresh = distinct_frames(poses)
    if fresh.sum() < _FEWEST_FRAMES:
        return Refined(poses, np.zeros((len(poses), 6), bool), np.zeros(poses.shape[:2], bool))
    planted, gripping = (never[fresh] if flags is None else flags[fresh] for flags in (planted, gripping))
    hands = np.full((len(poses), 2), np.nan) if hands is None else hands
    poses, times = poses[fresh], times[fresh]

    inverted = find_inversions(_held(_with_quiet_depth(poses)), rules.ankle_order(poses, planted))
    poses = invert(poses, inverted)
    known = known_joints(poses)
    poses[find_outliers(unbroken_paths(poses, times), detector)] = np.nan
    poses[:, rules.ANKLES][rules.stray_ankles(poses, planted)] = np.nan
    poses[:, rules.WRISTS][rules.stray_wrists(poses, gripping, hands[fresh])] = np.nan

    filled = fill_gaps(poses, times, fill)
    filled[_too_long_a_gap(poses)] = np.nan
    repeats = fresh.cumsum() - 1
    return Refined(filled[repeats], inverted[repeats], (known & ~known_joints(poses))[repeats])


def distinct_frames(poses: Floats) -> Flags:
    """The frames that do not merely repeat the one before, as those of slow motion often do."""
    same = (poses[1:] == poses[:-1]) | (np.isnan(poses[1:]) & np.isnan(poses[:-1]))
    changed = ~np.append(False, same.all(axis=(1, 2)))[: len(poses)] | ~known_joints(poses).any(axis=1)
    starts = np.flatnonzero(changed)
    # A run far longer than most is true stillness, and that is evidence against a spike beside it.
    usual = np.sort(np.diff(starts, append=len(poses)))[len(starts) // 2 :][:1]
    return (np.arange(len(poses)) - starts[changed.cumsum() - 1]) % (2 * usual) == 0


def unbroken_paths(poses: Floats, times: Floats) -> Floats:
    """The poses as the outlier detector takes them."""
    return np.nan_to_num(_held(fill_gaps(_with_quiet_depth(poses), times)))


def _held(poses: Floats) -> Floats:
    """Each unknown joint stays where it was last known, or else where it is first known."""
    known = known_joints(poses)
    if known.all():
        return poses
    before, after = gap_ends(known)
    return poses[np.where(before < 0, after, before).clip(0, len(poses) - 1), np.arange(len(JOINTS))]


def _with_quiet_depth(poses: Floats) -> Floats:
    """Depth from one camera is far noisier than x and y, so it is shrunk until it shakes no more."""
    if poses.shape[2] == 2:
        return poses
    x, y, z = np.nansum(np.abs(np.diff(poses, 2, axis=0)), axis=(0, 1)) + 1e-9
    return poses * (1, 1, min(1, (x + y) / 2 / z))


def _too_long_a_gap(poses: Floats) -> Flags:
    gaps = ~known_joints(poses)
    before, after = gap_ends(~gaps)
    lengths, joints = (after - before - 1)[gaps], np.nonzero(gaps)[1]
    first, last = (poses[end[gaps].clip(0, len(poses) - 1), joints, :2] for end in (before, after))
    slow = (lengths <= _LONG_GAP * len(poses)) & (np.linalg.norm(last - first, axis=1) <= _LITTLE_MOVE)
    gaps[gaps.copy()] = (lengths > _SHORT_GAP) & ~slow
    return gaps
