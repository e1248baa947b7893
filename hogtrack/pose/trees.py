"""The default pose estimator: the regression cascade on each moment, smoothed in time."""

import numpy as np

from hogtrack.arrays import Floats
from hogtrack.pose import cascade
from hogtrack.result import EVENTS, JOINTS, Joint, Swing
from hogtrack.shapes import fit_shapes
from hogtrack.swings.observation import Observation
from hogtrack.trees import probability

_BATCH = 16  # moments at a time, so that their planes stay in cache
_SMOOTHING_MOTION = 16.0  # the scene's pace, summed, over which poses are averaged
_NEIGHBOURS = 10  # moments on each side that can count
_FOLLOW_THROUGH = EVENTS.index("mid_follow_through")
_PART_ODDS = {
    "head": -0.9,
    "shoulder": -0.9,
    "elbow": -0.8,
    "wrist": 0.6,
    "hip": -0.45,
    "knee": 0.35,
    "ankle": 0,
}
_JOINT_ODDS = np.array([_PART_ODDS[name.rpartition("_")[2]] for name in JOINTS])


def estimate_joints(swing: Swing, seen: Observation) -> list[dict[str, Joint | None]]:
    """The joints of each of the swing's frames."""
    first, last = swing.frames[0].frame, swing.frames[-1].frame
    shown = [
        i
        for i, m in enumerate(seen.tracks.moments)
        if m.ticks[-1].frame >= first and m.ticks[0].frame <= last
    ]
    span = slice(shown[0], shown[-1] + 1)
    moments, mirrored = seen.tracks.moments[span], seen.spotted.left_handed
    hands, club = (
        cascade.to_body(np.column_stack([track.real, track.imag])[span], mirrored)
        for track in (seen.tracks.unbroken[0], seen.tracks.bridged[1])
    )
    event_times = np.array([event.time if (event := seen.events[name]) else np.nan for name in EVENTS])
    progress = cascade.swing_progress(seen.tracks.times[span], event_times)
    shapes, known = cascade.starting_point(hands, club, progress, seen.face_on_odds > 0)
    # Moments that share their planes lie between two estimates.
    fitted = [i for i, moment in enumerate(moments) if not i or moment.body is not moments[i - 1].body]
    for start in range(0, len(fitted), _BATCH):
        batch = fitted[start : start + _BATCH]
        planes = cascade.pose_planes([moments[index].body for index in batch], mirrored)
        shapes[batch] = fit_shapes(planes, shapes[batch], known[batch], seen.models["pose"])

    rough = cascade.to_stage(shapes[fitted, : cascade.HANDS], mirrored)
    rough = rough[:, cascade.OTHER_SIDE] if mirrored else rough
    clock = np.cumsum([1 + moment.changed**0.5 for moment in moments])
    cells, unrest = _smoothed(rough, fitted, clock)
    confidences = _confidences(unrest, seen.tracks.found[span, 0, 2], progress).round(3).tolist()
    poses = []
    for moment, pose, sure in zip(moments, cells, confidences, strict=True):
        inside = ((pose >= moment.visible[:2]) & (pose <= moment.visible[2:])).all(axis=1).tolist()
        for frame, _, placement in moment.ticks:
            if first <= frame <= last:
                pixels = (pose * placement[2:] + placement[:2]).round(1).tolist()
                joints = zip(JOINTS, pixels, sure, inside, strict=True)
                poses.append({name: Joint(x, y, c) if shown else None for name, (x, y), c, shown in joints})
    return poses


def _smoothed(poses: Floats, fitted: list[int], clock: Floats) -> tuple[Floats, Floats]:
    """For every moment, the `fitted` ones' poses averaged over like amounts of motion, and their scatter."""
    near = np.searchsorted(fitted, np.arange(len(clock)))[:, None] + np.arange(-_NEIGHBOURS, _NEIGHBOURS + 1)
    apart = clock[fitted].take(near, mode="clip") - clock[:, None]
    odds = np.where((near >= 0) & (near < len(fitted)), -0.5 * (apart / _SMOOTHING_MOTION) ** 2, -np.inf)
    weights = np.exp(odds - odds.max(axis=1, keepdims=True))
    weights /= weights.sum(axis=1, keepdims=True)
    # A local line, since a plain average would lag at the ends and cut the corners.
    centre = (weights * apart).sum(axis=1, keepdims=True)
    spread = (weights * (apart - centre) ** 2).sum(axis=1, keepdims=True)
    slope = weights * (apart - centre) / (spread + centre**2 + 1)  # damped where it would reach far

    def mixed(shares: Floats, values: Floats) -> Floats:
        return np.einsum("nk,nk...->n...", shares, values.take(near, axis=0, mode="clip"))

    smooth = mixed(weights - slope * centre, poses)
    return smooth, np.sqrt(mixed(weights, ((smooth[fitted] - poses) ** 2).sum(axis=2)))


def _confidences(unrest: Floats, hands_scores: Floats, progress: Floats) -> Floats:
    """The chance of agreeing with the labels, by a logistic fit on golfers held out of training."""
    of_frame = 0.23 * np.nan_to_num(hands_scores, nan=-3).clip(-3, 6) - 0.9 * (progress > _FOLLOW_THROUGH)
    return probability(_JOINT_ODDS - 1.77 * np.log(unrest + 0.05) + of_frame[:, None])
