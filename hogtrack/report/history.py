"""Each golfer's swings in order of capture, and the trends of their measures."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import UTC, datetime
from typing import NamedTuple

from hogtrack.report.axis import Axis, axis_for
from hogtrack.report.measures import by_interest
from hogtrack.report.wording import VIEWS
from hogtrack.result import Measure, Unit, View


class Entry(NamedTuple):
    """What the index says of a swing. Its files are in the report's folder for its clip."""

    clip: str
    number: int
    title: str
    page: str
    thumbnail: str
    golfer: str | None
    club: str | None
    captured: datetime | None
    view: View
    quality: float
    doubts: list[str]
    values: dict[str, Measure]


class Column(NamedTuple):
    """One measure in one unit, with a cell for each swing of one view. It is also a trend."""

    name: str
    unit: Unit
    cells: list[Measure | None]

    @property
    def is_trend(self) -> bool:
        return sum(cell is not None for cell in self.cells) > 1

    @property
    def axis(self) -> Axis:
        return axis_for([cell.value + sign * cell.error for cell in self.cells if cell for sign in (-1, 1)])


class ViewHistory(NamedTuple):
    view: View
    entries: list[Entry]
    columns: list[Column]


class History(NamedTuple):
    """One golfer's swings, the oldest first, after those without a date."""

    golfer: str | None
    entries: list[Entry]
    views: list[ViewHistory]


def capture_time(text: str | None) -> datetime | None:
    try:
        moment = datetime.fromisoformat(text or "")
    except ValueError:
        return None
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


def histories(entries: Iterable[Entry]) -> list[History]:
    """In order of name, with the swings of no named golfer last."""
    by_golfer = defaultdict(list)
    for entry in sorted(
        entries, key=lambda e: (e.captured.timestamp() if e.captured else 0, e.clip, e.number)
    ):
        by_golfer[entry.golfer or None].append(entry)
    golfers = sorted(by_golfer, key=lambda name: (name is None, (name or "").casefold()))
    return [History(golfer, by_golfer[golfer], _by_view(by_golfer[golfer])) for golfer in golfers]


def _by_view(entries: list[Entry]) -> list[ViewHistory]:
    groups = {view: [entry for entry in entries if entry.view == view] for view in VIEWS}
    return [ViewHistory(view, group, _columns(group)) for view, group in groups.items() if group]


def _columns(entries: list[Entry]) -> list[Column]:
    rows = [{(name, measure.unit): measure for name, measure in entry.values.items()} for entry in entries]
    kinds = sorted({kind for row in rows for kind in row}, key=lambda kind: (by_interest(kind[0]), kind[1]))
    return [Column(*kind, [row.get(kind) for row in rows]) for kind in kinds]
