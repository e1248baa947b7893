"""A swing's main measures in a line or two of plain text."""

import math

from hogtrack.result import Measure, Measures

_MAIN = {
    "tempo": "tempo",
    "backswing_time": "backswing",
    "downswing_time": "downswing",
    "peak_club_speed": "club speed",
    "lag_angle": "lag",
    "swing_plane": "swing plane",
}


def figures(measure: Measure) -> tuple[str, str]:
    """The value and the error, with no more digits than the error bar bears out."""
    # One digit of error, or two where it begins with a 1 and rounding would halve or double it.
    decimals = max(0, -math.floor(math.log10(measure.error / 1.95))) if measure.error > 0 else 3
    return f"{measure.value:z.{decimals}f}", f"{measure.error:.{decimals}f}"


def measure_text(measure: Measure) -> str:
    """Such as "0.27 +/- 0.02 s"."""
    return " +/- ".join(figures(measure)) + ("" if measure.unit == "ratio" else f" {measure.unit}")


def headline(measures: Measures) -> list[str]:
    """Three measures to a line, and why there are no seconds if there are none."""
    shown = [
        f"{title} {measure_text(measures.values[name])}"
        for name, title in _MAIN.items()
        if name in measures.values
    ]
    lines = [", ".join(shown[start : start + 3]) for start in range(0, len(shown), 3)]
    if reason := measures.withheld.get("downswing_time"):
        lines.append(f"no times or speeds: {reason}")
    return lines
