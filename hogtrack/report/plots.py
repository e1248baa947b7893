"""Plots of a swing's speeds and angles over time."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from hogtrack.arrays import Floats
from hogtrack.geometry import JOINT_ANGLES, Geometry, unwrapped
from hogtrack.measures.sampling import DOUBTFUL
from hogtrack.report.axis import Axis, axis_for
from hogtrack.report.media import event_places
from hogtrack.report.wording import measure_title
from hogtrack.result import Swing, Unit

_SPEEDS = ("club_speed", "hand_speed")
_LEAST_SPAN = 20.0  # degrees; on a narrower axis, noise would look like movement


class Series(NamedTuple):
    """`line` and `band` are SVG paths in a box of 100 by 100, broken where there is no value."""

    name: str
    line: str
    band: str
    readings: list[str]  # one for each frame


class Plot(NamedTuple):
    title: str
    unit: Unit
    axis: Axis
    series: list[Series]


def time_axis(swing: Swing) -> Axis:
    return Axis(swing.frames[0].time, swing.frames[-1].time)


def plots_of(swing: Swing) -> list[Plot]:
    geometry, curves = Geometry(swing), swing.measures.curves
    across = time_axis(swing).across(geometry.times)
    plots = []
    if speeds := {measure_title(name): curves[name] for name in _SPEEDS if name in curves}:
        rows = {title: np.array([curve.values, curve.errors], float) for title, curve in speeds.items()}
        plots.append(_plot("Speed", next(iter(speeds.values())).unit, across, rows))
    for title, angles in _angles(geometry):
        plots.append(_plot(title, "deg", across, {title: np.array([angles, np.zeros_like(angles)])}))
    return [plot for plot in plots if plot]


def _angles(geometry: Geometry) -> Iterator[tuple[str, Floats]]:
    """The angles that this view shows, going by which of them were measured."""
    # Down the line, the shaft passes through the line of sight, where its angle jumps.
    if geometry.swing.view == "face-on":
        yield "Shaft angle", _shaft_turn(geometry)
    for part in ("spine", "lead_elbow", "lead_knee"):
        if any(f"{part}_angle_{event}" in geometry.swing.measures.values for event in ("address", "impact")):
            angles = geometry.joint_angle(part) if part in JOINT_ANGLES else geometry.spine_angle()
            seen = geometry.confidence(*JOINT_ANGLES.get(part, ("neck", "pelvis"))) > DOUBTFUL
            yield measure_title(f"{part}_angle"), np.where(seen, angles, np.nan)


def _shaft_turn(geometry: Geometry) -> Floats:
    """The shaft's angle with its whole turns. A gap loses count of them, so each stretch needs a measure."""
    swing, angles = geometry.swing, geometry.shaft_angle()
    turn = np.full_like(angles, np.nan)
    stretches = np.ma.clump_unmasked(np.ma.masked_less_equal(geometry.confidence("hands", "club"), DOUBTFUL))
    for event, place in event_places(swing).items():
        measure = swing.measures.values.get(f"shaft_angle_{event}")
        for stretch in stretches:
            if measure and stretch.start <= place < stretch.stop and np.isnan(turn[place]):
                turn[stretch] = unwrapped(angles[stretch])
                turn[stretch] += 360 * round((measure.value - turn[place]) / 360)
    return turn


def _plot(title: str, unit: Unit, across: Floats, curves: dict[str, Floats]) -> Plot | None:
    """`curves` hold a row of values and a row of errors."""
    reach = np.concatenate([values + sign * errors for values, errors in curves.values() for sign in (-1, 1)])
    if np.isnan(reach).all():
        return None
    axis = axis_for(reach, _LEAST_SPAN) if unit == "deg" else axis_for(reach.clip(0))
    series = []
    for name, (values, errors) in curves.items():
        line = band = ""
        for run in np.ma.clump_unmasked(np.ma.masked_invalid(values + errors)):
            x, value, error = across[run], values[run], errors[run]
            line += f"M{_pairs(x, axis.down(value))}h0"  # h0 makes a lone value a dot
            if error.any():
                upper, lower = axis.down(value + error), axis.down((value - error).clip(0))
                band += f"M{_pairs(x, upper)} {_pairs(x[::-1], lower[::-1])}Z"
        readings = ["" if np.isnan(value) else f"{value:z.{0 if unit == 'deg' else 1}f}" for value in values]
        series.append(Series(name, line, band, readings))
    return Plot(title, unit, axis, series)


def _pairs(x: Floats, y: Floats) -> str:
    return " ".join(f"{one:g},{other:g}" for one, other in zip(x, y, strict=True))
