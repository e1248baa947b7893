"""Refinement of a tracked swing's joints: where each rule holds, and what a filled joint is worth."""

import numpy as np

from hogtrack.arrays import Flags, Floats
from hogtrack.options import Fill
from hogtrack.pose.filling import fill_gaps, known_joints
from hogtrack.pose.frames import hands_of, joints_array, joints_from_array
from hogtrack.pose.inversion import invert
from hogtrack.pose.refinement import refine
from hogtrack.result import Swing
from hogtrack.trees import Classifier

_FILLED_TRUST = 0.5  # times the confidence on either side of the gap
_NEAR_EDGE = 0.1  # golfer heights


def refine_swing(swing: Swing, size: tuple[int, int], detector: Classifier, fill: Fill = "linear") -> None:
    """Refine the joints of a swing in place. `size` is the picture's width and height."""
    given, times = joints_array(swing), np.array([frame.time for frame in swing.frames])
    known = known_joints(given)
    axes = 2 if np.isnan(given[known, 2]).any() else 3
    units = swing.golfer_height / np.array([swing.pixel_aspect, 1, swing.pixel_aspect])[:axes]
    planted, gripping = rule_frames(swing)
    poses, inverted, removed = refine(
        given[..., :axes] / units,
        times,
        detector,
        fill=fill,
        planted=planted,
        gripping=gripping,
        hands=hands_of(swing) / units[:2],
    )
    changed = np.flatnonzero(inverted.any(axis=1) | (removed | ~known).any(axis=1))
    if not len(changed):
        return
    values = invert(given, inverted)
    missing = ~known_joints(values)
    gaps = missing | removed
    values[gaps] = np.nan
    values[gaps, 3] = _FILLED_TRUST * fill_gaps(values[..., 3:], times)[gaps, 0]
    values[gaps, :axes] = poses[gaps] * units
    # A joint that vanishes near the edge has more likely left the picture than been missed.
    values[missing & _near_edge(values, size, _NEAR_EDGE * swing.golfer_height)] = np.nan
    values[removed & _near_edge(values, size, 0)] = np.nan
    values[np.isnan(values[..., 3])] = np.nan
    for index, joints in zip(changed, joints_from_array(values[changed]), strict=True):
        swing.frames[index].joints = joints


def rule_frames(swing: Swing) -> tuple[Flags, Flags]:
    """The frames in which the feet are planted and seen face-on, and those in which both hands grip.

    After impact the trail foot rolls towards the other, and after the follow-through a hand may let go.
    """
    numbers = np.array([frame.frame for frame in swing.frames])
    shown = {name: event.frame for name, event in swing.events.items() if event and name != "finish"}
    if not shown:
        return np.zeros(len(numbers), bool), np.zeros(len(numbers), bool)
    begun, last = numbers >= min(shown.values()), max(shown.values())
    planted = begun & (numbers <= shown.get("impact", last)) & (swing.view == "face-on")
    return planted, begun & (numbers <= last)


def _near_edge(values: Floats, size: tuple[int, int], margin: float) -> Flags:
    return np.minimum(values[..., :2], size - values[..., :2]).min(axis=2) < margin
