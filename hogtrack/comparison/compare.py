"""The one way in: a swing and references go in, and a Comparison comes out."""

from collections.abc import Sequence
from typing import Protocol

from hogtrack import plugins
from hogtrack.comparison.eligibility import comparable
from hogtrack.comparison.findings import Comparison, Findings, Guide, Settings
from hogtrack.comparison.guide import write_guide
from hogtrack.library.own import read_library
from hogtrack.library.reference import Reference
from hogtrack.result import Swing


class Comparer(Protocol):
    """A plugin of the group hogtrack.comparison."""

    def compare(self, swing: Swing, references: list[Reference], settings: Settings) -> Findings:
        """How the swing differs from the nearest reference. There is at least one, and all share its view."""


def others_than(swing: Swing, references: Sequence[Reference]) -> list[Reference]:
    """A swing that is itself in the library would be its own nearest reference."""
    return [reference for reference in references if reference.swing.frames != swing.frames]


def compare_swing(
    swing: Swing, to: Swing | Sequence[Reference] | None = None, settings: Settings | None = None
) -> Comparison:
    """Compare a swing with another, with the nearest of some references, or by default with the library.

    Swings that cannot be compared give a Comparison that is `refused`. A broken plugin raises HogtrackError.
    """
    settings = settings or Settings()
    plugin = plugins.find("comparison", settings.plugin)
    if to is None:
        to = others_than(swing, read_library().references)
    elif isinstance(to, Swing):
        to = [Reference(name="the other swing", swing=to)]
    references, refusal = comparable(swing, to, settings.gender)
    if refusal:
        return _refused(refusal)
    findings: Findings = plugin.run(swing, references, settings, returns=Findings)
    if not 0 <= findings.reference < len(references):
        raise plugin.error(f"chose reference {findings.reference} of {len(references)}")
    if findings.not_seen and not (findings.positions or findings.differences):
        return _refused("too little was seen well in both swings")
    nearest = references[findings.reference]
    best = max(findings.positions, key=findings.positions.__getitem__, default=None)
    return Comparison(
        reference=nearest.name,
        source=nearest.source,
        similarity=findings.similarity,
        positions=findings.positions,
        best_position=best,
        differences=findings.differences,
        not_seen=findings.not_seen,
        guide=write_guide(nearest, findings, best),
    )


def _refused(reason: str) -> Comparison:
    return Comparison(refused=reason, guide=Guide(summary=[f"Not compared: {reason}."]))
