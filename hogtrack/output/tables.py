"""CSV for spreadsheets: a clip's tracks, and a batch's summary."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence

from hogtrack.result import EVENTS, JOINTS, MEASURES, Result, Swing

Cell = str | float | None

_POINT_FIELDS = ("x", "y", "state", "confidence")
_JOINT_FIELDS = ("x", "y", "confidence")


def tracks_csv(result: Result) -> bytes:
    """One row for each frame of each swing."""
    header = ["swing", "frame", "time", "event"]
    header += [f"{part}_{field}" for part in ("hands", "club") for field in _POINT_FIELDS]
    header += [f"{joint}_{field}" for joint in JOINTS for field in _JOINT_FIELDS]
    rows = (row for number, swing in enumerate(result.swings, 1) for row in _track_rows(number, swing))
    return _csv(header, rows).encode()


def _track_rows(number: int, swing: Swing) -> Iterator[list[Cell]]:
    events = {event.frame: name for name, event in swing.events.items() if event}
    for frame in swing.frames:
        row: list[Cell] = [number, frame.frame, round(frame.time, 4), events.get(frame.frame)]
        row += [getattr(point, field, None) for point in (frame.hands, frame.club) for field in _POINT_FIELDS]
        row += [getattr(frame.joints.get(joint), field, None) for joint in JOINTS for field in _JOINT_FIELDS]
        yield row


def summary_csv(results: Iterable[tuple[str, Result]]) -> bytes:
    """One row for each swing, from results and the names of their folders."""
    rows = [
        _summary_row(folder, result, number, swing)
        for folder, result in results
        for number, swing in enumerate(result.swings, 1)
    ]
    header = list(dict.fromkeys(name for row in rows for name in row)) or ["clip"]
    # Excel takes a file for UTF-8 only if it starts with a byte-order mark.
    return _csv(header, ([row.get(name) for name in header] for row in rows)).encode("utf-8-sig")


def _summary_row(folder: str, result: Result, number: int, swing: Swing) -> dict[str, Cell]:
    row: dict[str, Cell] = {
        "clip": _as_text(folder),
        "swing": number,
        "golfer": _as_text(result.golfer),
        "club": _as_text(result.club),
        "captured": result.video.captured,
        "view": swing.view,
        "handedness": swing.handedness,
        "quality": round(swing.quality, 2),
    }
    for name in EVENTS:
        event = swing.events.get(name)
        row[f"{name}_frame"], row[f"{name}_time"] = (
            (event.frame, round(event.time, 4)) if event else (None, None)
        )
    return (
        row
        | _measure_cells(swing)
        | {"warnings": "; ".join(result.warnings), "video": _as_text(result.video.path)}
    )


def _measure_cells(swing: Swing) -> dict[str, Cell]:
    """Every swing has every column, and the unit has one too, as --height may differ from clip to clip."""
    values = swing.measures.values
    units = {measure.unit.removesuffix("/s") for measure in values.values()} & {"m", "heights"}
    cells: dict[str, Cell] = {"playback": swing.measures.playback, "length_unit": min(units, default=None)}
    for name in MEASURES:
        measure = values.get(name)
        cells[name], cells[f"{name}_error"] = (measure.value, measure.error) if measure else (None, None)
    return cells


def _as_text(name: str | None) -> str | None:
    """Keep a spreadsheet from taking a name for a formula, a number or a date."""
    return f"'{name}" if name and not (name[0].isalpha() or name[0] == "/") else name


def _csv(header: Sequence[str], rows: Iterable[Sequence[Cell]]) -> str:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(header)
    writer.writerows(rows)
    return text.getvalue()
