"""The default pose estimator: the regression cascade on each moment, smoothed in time."""

import numpy as np

from hogtrack.arrays import Floats
from hogtrack.pose import cascade
from hogtrack.result import EVENTS, JOINTS, Joint, Swing
from hogtrack.shapes import fit_shapes
from hogtrack.swings.observation import Observation

_BATCH = 64  # moments at a time, which bounds the memory
_SMOOTHING_MOTION = 16.0  # the scene's pace, summed, over which poses are averaged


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
    for start in range(0, len(moments), _BATCH):
        batch = slice(start, start + _BATCH)
        planes = cascade.pose_planes([moment.body for moment in moments[batch]], mirrored)
        shapes[batch] = fit_shapes(planes, shapes[batch], known[batch], seen.models["pose"])

    rough = cascade.to_stage(shapes[:, : cascade.HANDS], mirrored)
    rough = rough[:, cascade.OTHER_SIDE] if mirrored else rough
    cells, unrest = _smoothed(rough, np.cumsum([1 + moment.changed**0.5 for moment in moments]))
    confidences = _confidences(unrest, mirrored).round(3).tolist()
    poses = []
    for moment, pose, sure in zip(moments, cells, confidences, strict=True):
        inside = ((pose >= moment.visible[:2]) & (pose <= moment.visible[2:])).all(axis=1).tolist()
        for frame, _, placement in moment.ticks:
            if first <= frame <= last:
                pixels = (pose * placement[2:] + placement[:2]).round(1).tolist()
                joints = zip(JOINTS, pixels, sure, inside, strict=True)
                poses.append({name: Joint(x, y, c) if shown else None for name, (x, y), c, shown in joints})
    return poses


def _smoothed(poses: Floats, clock: Floats) -> tuple[Floats, Floats]:
    """Poses averaged over like amounts of motion, and how far the estimates about each one scatter."""
    weights = np.exp(-0.5 * ((clock[:, None] - clock) / _SMOOTHING_MOTION) ** 2)
    weights /= weights.sum(axis=1, keepdims=True)
    # A local line, since a plain average would lag at the ends and cut the corners.
    centred = clock - (weights @ clock)[:, None]
    slope = weights * centred / ((weights * centred**2).sum(axis=1, keepdims=True) + 1)
    smooth = np.tensordot(weights + slope * centred.diagonal()[:, None], poses, 1)
    return smooth, np.sqrt(weights @ ((smooth - poses) ** 2).sum(axis=2))


def _confidences(unrest: Floats, mirrored: bool) -> Floats:
    return 1 / (1 + unrest)
