"""A difference as a sentence with its size and direction."""

from collections.abc import Sequence
from itertools import compress

import numpy as np

from hogtrack.arrays import Flags
from hogtrack.comparison.features import Feature
from hogtrack.comparison.guide import WHEN
from hogtrack.geometry import Geometry
from hogtrack.result import EVENTS, EventName

# What is said when the value is above the reference's, and when it is below: (how it is, what to do).
_BEND = ("straighter", "bend it more"), ("more bent", "straighten it")
_ARM = ("further from your body", "keep it closer"), ("closer to your body", "give it more room")
_TILT = ("higher on the lead side", "lower that side"), ("lower on the lead side", "raise that side")
_HEIGHT = ("higher", "take it lower"), ("lower", "take it higher")
_ACROSS = {
    "face-on": (
        ("further towards the target", "hold it further back"),
        ("further away from the target", "bring it further forward"),
    ),
    "down-the-line": (
        ("further out, on the ball's side", "bring it further in"),
        ("further in, behind you", "take it further out"),
    ),
}
_LEAN = {
    "face-on": (
        ("further towards the target", "lean more away from it"),
        ("further away from the target", "lean more towards it"),
    ),
    "down-the-line": (("further towards the ball", "stand taller"), ("more upright", "bend over more")),
}
_SUBJECTS = {
    "shoulder_tilt": "shoulder line",
    "hip_tilt": "hip line",
    "spine": "spine",
    **{f"hands_{axis}": "hand path" for axis in ("across", "height")},
    **{f"club_{axis}": "club head" for axis in ("across", "height")},
}


def subject(feature: Feature, swing: Geometry) -> str:
    """What a golfer calls it. A joint goes by the golfer's own left and right."""
    own_name = swing.own_name(feature.name).replace("_", " ").replace("shoulder", "upper arm")
    return _SUBJECTS.get(feature.name, own_name)


def advice(feature: Feature, event: EventName, gap: float, swing: Geometry) -> str:
    """`gap` is the swing's value less the reference's."""
    view = swing.swing.view
    ways = {"shoulder": _ARM, "tilt": _TILT, "height": _HEIGHT, "across": _ACROSS[view], "spine": _LEAN[view]}
    state, remedy = ways.get(feature.name.rpartition("_")[2], _BEND)[int(gap < 0)]
    size = f"{abs(gap):.0f} degrees" if feature.unit == "deg" else f"{abs(gap):.0%} of your height"
    return f"{WHEN[event].capitalize()}, your {subject(feature, swing)} is {size} {state}: {remedy}."


def tempo_advice(own: float, reference: float) -> str:
    remedy = "take the club back faster" if own > reference else "give the backswing more time"
    return (
        f"Your backswing takes {own:.1f} times as long as your downswing, against {reference:.1f}: {remedy}."
    )


def not_seen(
    features: Sequence[Feature], unseen: Flags, swing: Geometry, wanted: Flags | bool = True
) -> list[str]:
    """In few words, what a table of (features, events) flags, among the cells that are `wanted`."""
    missing = np.logical_and.reduce(unseen)
    phrases = [f"anything {WHEN[event]}" for event in compress(EVENTS, missing)]
    by_subject: dict[str, Flags] = {}
    for feature, row in zip(features, unseen & ~missing & wanted, strict=True):
        name = subject(feature, swing)
        by_subject[name] = row | by_subject.get(name, False)
    for extent, whole in (("throughout", True), ("in some positions", False)):
        names = [name for name, row in by_subject.items() if row.any() and (row | missing).all() == whole]
        phrases += [f"{', '.join(names)} {extent}"] if names else []
    return phrases
