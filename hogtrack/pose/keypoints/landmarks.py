"""MediaPipe's pose landmarks as CSV: wide, with a row for each person, or long, with one for each point."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable
from pathlib import Path

import numpy as np

from hogtrack.arrays import Floats
from hogtrack.errors import HogtrackError
from hogtrack.pose.keypoints.people import (
    COCO_POINTS,
    CONFIDENCE,
    MEDIAPIPE_COUNT,
    MEDIAPIPE_POINTS,
    POINTS,
    Keypoints,
    X,
    Y,
    Z,
    point_index,
)
from hogtrack.textfiles import Row, read_table

_NUMBERINGS = ("", "_id", "_index", "_idx", "_number", "_num", "_no")
_FRAME_COLUMNS = [f"frame{ending}" for ending in _NUMBERINGS]
_PERSON_COLUMNS = [f"person{ending}" for ending in _NUMBERINGS] + ["track_id", "pose_id", "pose_index"]
_POINT_COLUMNS = [
    f"{noun}{ending}" for ending in ("_name", *_NUMBERINGS) for noun in ("landmark", "joint", "keypoint")
] + ["name", "index", "id"]
_FIELDS = {"x": X, "y": Y, "z": Z} | dict.fromkeys(
    ("visibility", "confidence", "score", "vis", "v"), CONFIDENCE
)
_FIELD = f"(?P<field>{'|'.join(_FIELDS)})"
_WIDE_COLUMNS = [re.compile(f"(?P<point>.+?)[._]?{_FIELD}"), re.compile(f"{_FIELD}[._]?(?P<point>.+)")]
_NUMBERED = re.compile(r"(?:pose|landmark|lm|keypoint|kp|joint|point|[._])*(\d{1,4})(?:\.0)?", re.IGNORECASE)
_BLANKS = ("nan", "na", "n/a", "none", "null")
_COCO_COUNT = 17


def read_landmarks(path: Path) -> Keypoints:
    rows = read_table(path, _FRAME_COLUMNS)
    if not rows:
        raise HogtrackError(f"{path}: no rows under the header")
    frames, people = (_long if {"x", "y"} <= rows[0].cells.keys() else _wide)(path, rows)
    points = np.array(people).reshape(-1, len(POINTS), 4)
    confidences = points[..., CONFIDENCE]
    confidences[np.isnan(confidences)] = 1
    return Keypoints(np.array(frames, int), points, min(frames, default=0))


def _wide(path: Path, rows: list[Row]) -> tuple[list[int], list[Floats]]:
    matches = [
        (column, match["point"], _FIELDS[match["field"]])
        for column in rows[0].cells
        for pattern in _WIDE_COLUMNS
        if (match := pattern.fullmatch(column))
    ]
    indices = _point_indices(path, {point for _, point, _ in matches})
    columns: dict[tuple[int, int], str] = {}
    for column, point, field in matches:
        if point in indices and (other := columns.setdefault((indices[point], field), column)) != column:
            raise HogtrackError(f"{path}: the columns {other!r} and {column!r} mean the same")
    for index in {index for index, _ in columns}:
        if (index, X) not in columns or (index, Y) not in columns:
            raise HogtrackError(f"{path}: {POINTS[index]} needs both an x and a y column")
    people = np.full((len(rows), len(POINTS), 4), np.nan)
    for (index, field), column in columns.items():
        people[:, index, field] = [_value(row, column) for row in rows]
    return _frames(rows), list(people)


def _long(path: Path, rows: list[Row]) -> tuple[list[int], list[Floats]]:
    header = rows[0].cells
    point_column, person_column = _first_of(_POINT_COLUMNS, header), _first_of(_PERSON_COLUMNS, header)
    if not point_column:
        raise HogtrackError(f"{path}: x and y need a column named landmark, with the point's name or number")
    # MediaPipe Holistic numbers the points of the face and of each hand from 0 as well.
    rows = [
        row for row in rows if row.cells.get("type", "").casefold() not in ("face", "left_hand", "right_hand")
    ]
    indices = _point_indices(path, {row.cells[point_column] for row in rows})
    columns = {field: name for name, field in reversed(_FIELDS.items()) if name in header}
    people: dict[tuple[int, str | None], Floats] = defaultdict(lambda: np.full((len(POINTS), 4), np.nan))
    for frame, row in zip(_frames(rows), rows, strict=True):
        points, index = people[frame, row.text(person_column)], indices.get(row.cells[point_column])
        if index is not None:
            if not np.isnan(points[index]).all():
                raise row.error(point_column, "is in this frame twice; tell people apart by a person column")
            points[index, list(columns)] = [_value(row, name) for name in columns.values()]
    return [frame for frame, _ in people], list(people.values())


def _first_of(names: Iterable[str], header: Collection[str]) -> str:
    return next((name for name in names if name in header), "")


def _point_indices(path: Path, names: set[str]) -> dict[str, int]:
    """The place in POINTS of each name that is of use. Names may be numbers, from 0 or from 1."""
    if named := {name: index for name in names if (index := point_index(name)) is not None}:
        return named
    numbers = {name: int(match[1]) for name in names if (match := _NUMBERED.fullmatch(name))}
    if not numbers:
        raise HogtrackError(f"{path}: no pose landmarks; expected names such as left_wrist_x, or x0 to x32")
    present = set(numbers.values())
    first = int(
        0 not in present and (MEDIAPIPE_COUNT in present or present == set(range(1, _COCO_COUNT + 1)))
    )
    skeleton = COCO_POINTS if present == set(range(first, first + _COCO_COUNT)) else MEDIAPIPE_POINTS
    if not {number + first for number in skeleton if skeleton[number] > POINTS.index("head")} <= present:
        raise HogtrackError(f"{path}: its points are not numbered as MediaPipe's 33 or COCO's 17; name them")
    return {name: skeleton[number - first] for name, number in numbers.items() if number - first in skeleton}


def _frames(rows: list[Row]) -> list[int]:
    column, frames = _first_of(_FRAME_COLUMNS, rows[0].cells), []
    for row in rows:
        number = row.number(column)
        if number is None or not number.is_integer() or not 0 <= number < 2**31:
            raise row.error(column, "is not a frame number")
        frames.append(int(number))
    return frames


def _value(row: Row, column: str) -> float:
    number = None if row.cells[column].casefold() in _BLANKS else row.number(column)
    return np.nan if number is None else number
