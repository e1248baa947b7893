"""Why a swing's numbers may not be trusted."""

from hogtrack.geometry import Geometry
from hogtrack.output.phases import event_title
from hogtrack.result import EventName, Swing

_LEAST_QUALITY = 0.7
_FURTHEST_HANDS = 0.25  # golfer heights between address and impact; a sound track gives up to about 0.15
_NEEDED: tuple[EventName, ...] = ("top", "impact")


def doubts_about(swing: Swing) -> list[str]:
    doubts = [f"{event_title(name)} was not found" for name in _NEEDED if not swing.events.get(name)]
    if swing.quality < _LEAST_QUALITY:
        doubts.append(f"The hands or the club were often not seen clearly (quality {swing.quality:.2f})")
    # A track that stays behind at the top can be confident all the same.
    geometry = Geometry(swing)
    address, impact = geometry.point_at("hands", [geometry.time_of("address"), geometry.time_of("impact")])
    if abs(impact - address) > _FURTHEST_HANDS:
        doubts.append("At impact the hands are far from where they were at address")
    return doubts
