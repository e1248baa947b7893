"""A comparison in plain words."""

from hogtrack.comparison.findings import Difference, Findings, Guide
from hogtrack.library.reference import Reference
from hogtrack.result import EventName

CHANGES = 3
WHEN: dict[EventName, str] = {
    "address": "at address",
    "toe_up": "in the takeaway",
    "mid_backswing": "halfway back",
    "top": "at the top",
    "mid_downswing": "halfway down",
    "impact": "at impact",
    "mid_follow_through": "in the follow-through",
    "finish": "at the finish",
}
_SOURCES = {"tour": " (a tour swing)", "own": " (from your library)", "given": ""}


def first_changes(differences: list[Difference]) -> list[Difference]:
    """The things to change first. A fault that lasts through several events is one thing."""
    firsts: dict[str, Difference] = {}
    for difference in differences:
        firsts.setdefault(difference.feature, difference)
    return list(firsts.values())[:CHANGES]


def write_guide(reference: Reference, findings: Findings, best_position: EventName | None) -> Guide:
    opening = "Compared with" if reference.source == "given" else "Nearest reference"
    summary = [f"{opening}: {reference.name}{_SOURCES[reference.source]}."]
    if best_position:
        summary.append(f"You match it best {WHEN[best_position]}.")
    changes = [difference.advice for difference in first_changes(findings.differences)]
    summary.append("To move like it, change first:" if changes else "No difference is clear enough to name.")
    notes = [f"Not seen well enough to compare: {'; '.join(findings.not_seen)}."] if findings.not_seen else []
    return Guide(summary=summary, changes=changes, notes=notes)
