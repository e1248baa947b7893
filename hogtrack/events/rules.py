"""Events between frames, from the shape of the tracks about a rough guess at each. NaN is not found.

A turning point is flat, so its own frame says little. Its rule times the steep passes on either side of
it instead. The constants were fitted on slow-motion training clips sampled down to 30 frames a second.
"""

import math

import numpy as np

from hogtrack.events.series import Series
from hogtrack.geometry import Geometry, direction

# In golfer heights: how far from the turning point the passes are timed.
_TOP_DEPTH, _HANDS_TOP_DEPTH, _BOTTOM_DEPTH = 0.05, 0.08, 0.08
# Where the event lies between the two passes. The club leaves the top faster than it comes.
_TOP_SHARE, _HANDS_TOP_SHARE = 0.6, 0.69
_BOTTOM_TO_IMPACT = 0.045  # of the downswing: the hands are already rising at impact
_PIVOT = 0.25j  # from the hands at address to about the hub of the swing
_ARM_LEVEL = -0.04  # the hands' height over the lead shoulder when the arm looks level
_UNDER_WAY = 0.04  # the club head's distance from its rest, safely above the jitter


def takeaway_by_club(geometry: Geometry, address: float, top: float) -> float:
    """When the club head set off. Only face-on does it start across the picture.

    From rest it gathers speed evenly, so it is half as long getting a quarter as far.
    """
    if geometry.swing.view != "face-on":
        return math.nan
    back = top - address
    away = Series.of(geometry, np.abs(geometry["club"] - geometry.at(geometry["club"], address)))
    away = away.between(address - 0.1 * back, address + 0.6 * back)
    return 2 * away.last_rise(_UNDER_WAY, 0.2 * back) - away.first_rise(4 * _UNDER_WAY, 0.2 * back)


def arm_level(geometry: Geometry, start: float, top: float, impact: float) -> tuple[float, float]:
    """When the lead arm is level going back, and coming down."""
    arm = Series.of(geometry, (geometry["hands"] - geometry["lead_shoulder"]).imag)
    return arm.between(start, top).first_rise(_ARM_LEVEL), arm.between(top, impact).last_fall(_ARM_LEVEL)


def top_by_club(geometry: Geometry, top: float, impact: float) -> float:
    """When hands and club are furthest from where they will be halfway down."""
    down, halfway = impact - top, top + 0.55 * (impact - top)
    hands, club = (
        np.abs(geometry[name] - geometry.at(geometry[name], halfway)) for name in ("hands", "club")
    )
    return _peak(Series.of(geometry, np.hypot(hands, club)), top, down, _TOP_DEPTH, _TOP_SHARE)


def top_by_hands(geometry: Geometry, top: float, impact: float) -> float:
    """Just after the hands are highest: they start down while the club is still going back."""
    height = Series.of(geometry, geometry["hands"].imag)
    return _peak(height, top, impact - top, _HANDS_TOP_DEPTH, _HANDS_TOP_SHARE)


def impact_by_hands(geometry: Geometry, top: float, impact: float) -> float:
    """Just after the hands are lowest."""
    depth = Series.of(geometry, -geometry["hands"].imag)
    return _peak(depth, impact, impact - top, _BOTTOM_DEPTH, 0.5) + _BOTTOM_TO_IMPACT * (impact - top)


def impact_by_club(geometry: Geometry, address: float, top: float, impact: float) -> float:
    """When the club head swings through its place at address. Only a face-on view shows that."""
    if geometry.swing.view != "face-on":
        return math.nan
    ball, hub = geometry.at(geometry["club"], address), geometry.at(geometry["hands"], address) + _PIVOT
    past = Series.of(geometry, direction((geometry["club"] - hub) * np.conj(ball - hub)))
    down = impact - top
    return past.between(impact - 0.5 * down, impact + 0.4 * down).first_rise(0, 0.3 * down)


def _peak(series: Series, near: float, down: float, depth: float, share: float) -> float:
    """The time `share` of the way from rising to within `depth` of a peak to falling out again."""
    about = series.between(near - 0.6 * down, near + 0.45 * down)
    if about.is_empty:
        return math.nan
    peak, level = about.peak_time(), about.values.max() - depth
    rise = series.between(near - 3 * down, peak).last_rise(level, 0.6 * down)
    fall = series.between(peak, near + down).first_fall(level, 0.6 * down)
    return rise + share * (fall - rise)
