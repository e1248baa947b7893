"""The joints of a swing's frames as one array (frames, 13, 4) of x, y, z and confidence, and back."""

import math
from itertools import chain

import numpy as np

from hogtrack.arrays import Floats
from hogtrack.result import JOINTS, Joint, Swing

_UNKNOWN = (math.nan,) * 4


def joints_array(swing: Swing) -> Floats:
    """NaN stands for a joint that is None, and for the z of a joint without one."""
    values = [
        (joint.x, joint.y, math.nan if joint.z is None else joint.z, joint.confidence) if joint else _UNKNOWN
        for frame in swing.frames
        for joint in map(frame.joints.get, JOINTS)
    ]
    return np.fromiter(chain.from_iterable(values), float).reshape(-1, len(JOINTS), 4)


def joints_from_array(values: Floats) -> list[dict[str, Joint | None]]:
    rounded = np.dstack([values[..., :3].round(1), values[..., 3].round(3)])
    return [
        {
            name: None if math.isnan(x) else Joint(x, y, confidence, None if math.isnan(z) else z)
            for name, (x, y, z, confidence) in zip(JOINTS, pose, strict=True)
        }
        for pose in rounded.tolist()
    ]


def hands_of(swing: Swing) -> Floats:
    """(frames, 2): the tracked hands, or NaN."""
    return np.array([(f.hands.x, f.hands.y) if f.hands else _UNKNOWN[:2] for f in swing.frames])
