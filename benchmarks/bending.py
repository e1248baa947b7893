"""A real swing with one joint's angle changed at one event."""

import copy

import numpy as np

from hogtrack.comparison.alignment import Aligned
from hogtrack.geometry import JOINT_ANGLES
from hogtrack.result import EVENTS, EventName, Swing

_LIMBS = ("shoulder", "elbow", "wrist"), ("hip", "knee", "ankle")


def bent(swing: Swing, joint: str, event: EventName, degrees: float) -> Swing | None:
    """The limb beyond the joint, turned as a whole on the frames about the event, so no other angle changes.

    The angle opens by `degrees`, or closes by as much if it would leave 0 to 180. None if it was not seen.
    """
    aligned = Aligned(swing)
    time = aligned.key_times[EVENTS.index(event)]
    before, corner, after = (aligned.point_at(name, time) for name in JOINT_ANGLES[joint])
    opening = np.angle((after - corner) * np.conj(before - corner), deg=True)
    if np.isnan(opening):
        return None
    degrees *= 1 if 0 <= abs(opening) + degrees <= 180 else -1
    turn = np.exp(1j * np.radians(degrees * np.copysign(1, opening)))
    side, part = joint.split("_")
    beyond = next(limb[limb.index(part) + 1 :] for limb in _LIMBS if part in limb)
    shown = aligned.times[aligned.fresh]
    leeway = aligned.leeway[EVENTS.index(event)]
    start = min(time - leeway, shown[max(np.searchsorted(shown, time, "right") - 1, 0)])
    end = max(time + leeway, shown[min(np.searchsorted(shown, time), len(shown) - 1)])
    changed = copy.copy(swing)
    changed.frames = list(swing.frames)
    for place in np.flatnonzero((aligned.times >= start) & (aligned.times <= end)):
        frame = changed.frames[place] = copy.deepcopy(swing.frames[place])
        pivot = aligned[joint][place]
        for name in (f"{side}_{outer}" for outer in beyond):
            if (moved := frame.joints.get(aligned.own_name(name))) and np.isfinite(pivot):
                moved.x, moved.y = aligned.to_pixels(pivot + (aligned[name][place] - pivot) * turn).tolist()
    return changed
