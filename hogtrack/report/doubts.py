"""Why a swing's numbers may not be trusted."""

from hogtrack.output.phases import event_title
from hogtrack.result import EventName, Swing

_LEAST_QUALITY = 0.7
_NEEDED: tuple[EventName, ...] = ("top", "impact")


def doubts_about(swing: Swing) -> list[str]:
    doubts = [f"{event_title(name)} was not found" for name in _NEEDED if not swing.events.get(name)]
    if swing.quality < _LEAST_QUALITY:
        doubts.append(f"The hands or the club were often not seen clearly (quality {swing.quality:.2f})")
    return doubts
