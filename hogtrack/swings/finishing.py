"""The steps that complete a tracked swing."""

from hogtrack.pose.trees import estimate_joints
from hogtrack.result import Swing
from hogtrack.swings.observation import Observation


def finish(swing: Swing, seen: Observation) -> Swing:
    for frame, joints in zip(swing.frames, estimate_joints(swing, seen), strict=True):
        frame.joints = joints
    return swing
