"""What is compared at each event: angles in degrees, and places in golfer heights from the pelvis."""

from typing import NamedTuple

import numpy as np

from hogtrack.arrays import Floats
from hogtrack.comparison.alignment import Aligned
from hogtrack.geometry import JOINT_ANGLES, angle_at, direction
from hogtrack.result import Unit


class Feature(NamedTuple):
    """`points` are those it is measured from, and `marks` those to show a golfer."""

    name: str
    unit: Unit
    points: tuple[str, ...]
    marks: tuple[str, ...]


_SHOULDERS, _HIPS = ("trail_shoulder", "lead_shoulder"), ("trail_hip", "lead_hip")
JOINT_FEATURES = tuple(Feature(joint, "deg", points, (joint,)) for joint, points in JOINT_ANGLES.items())
TILTS = Feature("shoulder_tilt", "deg", _SHOULDERS, _SHOULDERS), Feature("hip_tilt", "deg", _HIPS, _HIPS)
SPINE = Feature("spine", "deg", ("pelvis", "neck"), ("pelvis", "neck"))
PLACES = tuple(
    Feature(f"{part}_{axis}", "heights", ("pelvis", part), (part,))
    for part in ("hands", "club")
    for axis in ("across", "height")
)
FEATURES = (*JOINT_FEATURES, *TILTS, SPINE, *PLACES)


def values_at(swing: Aligned, times: Floats, features: tuple[Feature, ...] = FEATURES) -> Floats:
    """Each feature at each time, along a new first axis. NaN was not seen."""
    names = {name for feature in features for name in feature.points}
    points = {name: swing.point_at(name, times) for name in names}
    values = []
    for feature in features:
        first, *_, last = chain = [points[name] for name in feature.points]
        line = last - first
        if feature in JOINT_FEATURES:
            values.append(angle_at(*chain))
        elif feature in TILTS:  # how far the lead end is raised, whichever way the body is turned
            values.append(direction(np.abs(line.real) + 1j * line.imag))
        elif feature is SPINE:
            values.append(swing.at(swing.spine_angle(), times))
        else:
            values.append(line.real if feature.name.endswith("across") else line.imag)
    return np.array(values)
