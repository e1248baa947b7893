"""The features that were seen well enough to compare, and what their gaps are measured against."""

from functools import cache
from pathlib import Path

import msgspec
import numpy as np

from hogtrack.arrays import Floats
from hogtrack.comparison.alignment import FINISH, Aligned, matched_times
from hogtrack.comparison.features import FEATURES, PLACES, TILTS, values_at
from hogtrack.library.tour import tour_references
from hogtrack.result import EVENTS, View

ERRORS_FILE = Path(__file__).with_name("errors.json")  # benchmarks/comparison_errors.py fits it
ErrorTable = dict[View, dict[str, list[float]]]

_LEAST_CONFIDENCE = 0.5
_ON_SEEN_FRAMES = 0.8  # the share of a value between two frames that must come from seen ones
# In golfer heights. A line that looks shorter points at the camera, and its angle is mostly noise.
_SHORTEST_LIMB, _SHORTEST_TILT = 0.1, 0.06
_SAME_FINISH = 0.12  # golfer heights between the two golfers' hands
_FEWEST_FOR_SPREAD = 3
_OF_CLUB = np.array(["club" in feature.points for feature in FEATURES])
# (features, events). The paths end before the finish, where hands and club only come to rest.
COMPARED = np.array(
    [[feature not in PLACES or event != "finish" for event in EVENTS] for feature in FEATURES]
)


def seen_values(swing: Aligned, times: Floats) -> Floats:
    """(features, times), with NaN for what was inferred, doubtful or foreshortened."""
    values = values_at(swing, times)
    for row, feature in zip(values, FEATURES, strict=True):
        seen = (
            swing.at(1.0 * (swing.confidence(*feature.points) >= _LEAST_CONFIDENCE), times) >= _ON_SEEN_FRAMES
        )
        if feature.unit == "deg":
            lengths = np.abs(np.diff([swing.point_at(name, times) for name in feature.points], axis=0))
            seen &= lengths.min(axis=0) >= (_SHORTEST_TILT if feature in TILTS else _SHORTEST_LIMB)
        row[~seen] = np.nan
    return values


def matched_values(own: Aligned, other: Aligned) -> Floats:
    """The other swing's seen values where it matches each of `own`'s events."""
    times = matched_times(own, other)
    values = seen_values(other, times)
    # Each path is read where it passes closest, so that what is left is its shape and not its timing.
    # If the club was lost at the event, the closest that was seen may be far away, so it stays unknown.
    closest = seen_values(other, matched_times(own, other, "club"))
    values = np.where(_OF_CLUB[:, None] & ~np.isnan(values), closest, values)
    # A golfer recoils from the finish and lowers the club, so two finishes are often different moments.
    hands = own.pose_at(own.key_times[FINISH], ("hands",)) - other.pose_at(times[FINISH], ("hands",))
    if not abs(hands[0]) <= _SAME_FINISH:
        values[:, FINISH] = np.nan
    return np.where(COMPARED, values, np.nan)


@cache
def measuring_errors(view: View) -> Floats:
    """(features, events): the gap that measuring alone can make between two trackings of one swing."""
    table = msgspec.json.decode(ERRORS_FILE.read_bytes(), type=ErrorTable)[view]
    return np.array([table[feature.name] for feature in FEATURES])


@cache
def tour_spread(view: View) -> Floats:
    """(features, events): the standard deviation among the tour swings, or NaN if too few show it."""
    swings = [Aligned(tour.swing) for tour in tour_references() if tour.swing.view == view]
    values = np.ma.masked_invalid([seen_values(swing, swing.key_times) for swing in swings])
    return np.where(values.count(axis=0) >= _FEWEST_FOR_SPREAD, values.std(axis=0, ddof=1).filled(0), np.nan)
