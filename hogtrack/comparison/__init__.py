"""Comparing a swing with a reference, and saying what to change."""

from hogtrack.comparison.compare import compare_swing
from hogtrack.comparison.findings import (
    Comparison,
    ComparisonFile,
    Difference,
    Findings,
    Guide,
    Settings,
)

__all__ = ["Comparison", "ComparisonFile", "Difference", "Findings", "Guide", "Settings", "compare_swing"]
