"""A swing's measures, arranged for its page."""

from collections import defaultdict
from typing import NamedTuple

from hogtrack.report.axis import Axis, axis_for
from hogtrack.report.wording import measure_title
from hogtrack.result import MEASURES, Measure, Measures

# By how their names begin. Measures that no group claims go in the last.
_GROUPS = {
    "Timing and speed": ("backswing", "downswing", "tempo", "peak"),
    "Lag and plane": ("lag", "swing_plane", "plane"),
    "Head and hips": ("head", "hip"),
    "Posture": ("spine", "lead"),
    "Shaft": ("shaft",),
    "Other": ("",),
}
# The measures that a golfer asks about first, in that order.
HEADLINES = (
    *("tempo", "peak_club_speed", "swing_plane", "plane_offset", "lag_angle", "head_sway_impact"),
    *("head_lift_impact", "spine_angle_address", "downswing_time", "backswing_time"),
)


class Row(NamedTuple):
    """A measure, and the axis of its bar, which it shares with its group's others of that unit."""

    name: str
    measure: Measure
    axis: Axis


def grouped(measures: Measures) -> dict[str, list[Row]]:
    groups: dict[str, dict[str, Measure]] = {title: {} for title in _GROUPS}
    for name, measure in measures.values.items():
        groups[next(title for title, starts in _GROUPS.items() if name.startswith(starts))][name] = measure
    return {title: _rows(group) for title, group in groups.items() if group}


def _rows(group: dict[str, Measure]) -> list[Row]:
    reach: dict[str, list[float]] = defaultdict(lambda: [0.0])
    for measure in group.values():
        reach[measure.unit] += [measure.value - measure.error, measure.value + measure.error]
    return [Row(name, measure, axis_for(reach[measure.unit])) for name, measure in group.items()]


def withheld_by_reason(measures: Measures) -> dict[str, list[str]]:
    titles = defaultdict(list)
    for name, reason in measures.withheld.items():
        titles[reason].append(measure_title(name))
    return titles


def by_interest(name: str) -> tuple[int, str]:
    """A sort key that puts the headlines first."""
    known = (*HEADLINES, *MEASURES)
    return known.index(name) if name in known else len(known), name
