"""Which swings can be compared with one another."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from hogtrack.geometry import Geometry
from hogtrack.library.reference import Gender, Reference
from hogtrack.result import Swing

_VIEWS = {"face-on": "face-on", "down-the-line": "down the line", "other": "from another angle"}
# How far the hands rise in the backswing, in golfer heights. Swings between the two go with either kind.
_SHORT_RISE, _FULL_RISE = 0.25, 0.35


def unfit(swing: Swing) -> str | None:
    """Why this swing can be compared with none, to follow "the swing"."""
    if swing.view == "other":
        return "was filmed neither face-on nor down the line, so its angles match no other camera's"
    if not (swing.events.get("top") and swing.events.get("impact")):
        return "does not show both the top and impact"
    times = [frame.time for frame in swing.frames]
    if min(swing.golfer_height, swing.pixel_aspect) <= 0 or times != sorted(times):
        return "has an impossible size, or frames out of order"
    if not any(any(frame.joints.values()) for frame in swing.frames):
        return "has no joints that were seen"
    return None


def comparable(
    swing: Swing, references: Sequence[Reference], gender: Gender | None
) -> tuple[list[Reference], str | None]:
    """The references that go with a swing and, if there is none, the reason."""
    if reason := unfit(swing):
        return [], f"this swing {reason}"
    length = _length(swing)
    reasons = [_mismatch(swing, length, reference, gender) for reference in references]
    if fitting := [reference for reference, why in zip(references, reasons, strict=True) if not why]:
        return fitting, None
    # References of the other view are in every library, so they explain least.
    in_view = [why for r, why in zip(references, reasons, strict=True) if r.swing.view == swing.view]
    commonest = Counter(in_view or reasons).most_common(1)
    return [], commonest[0][0] if commonest else "there is no reference"


def _mismatch(swing: Swing, length: str | None, reference: Reference, gender: Gender | None) -> str | None:
    other = reference.swing
    if other.view != swing.view:
        return f"this swing was filmed {_VIEWS[swing.view]}, and the reference {_VIEWS[other.view]}"
    if reason := unfit(other):
        return f"the reference {reason}"
    if length and (other_length := _length(other)) and other_length != length:
        return f"this is {length}, and the reference is {other_length}"
    if gender and reference.gender not in (None, gender):
        return f"the reference is not {gender}"
    return None


def _length(swing: Swing) -> str | None:
    """A chip or a full swing, unless it is between them or the hands were not found."""
    geometry = Geometry(swing)
    heights = geometry["hands"].imag[geometry.times <= geometry.time_of("impact")]
    if not len(heights := heights[~np.isnan(heights)]):
        return None
    rise = np.ptp(heights)
    return "a chip or a putt" if rise < _SHORT_RISE else "a full swing" if rise > _FULL_RISE else None
