"""The clip list: a CSV file that gives golfers, clubs and settings to single clips or whole folders."""

import os
import unicodedata
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, get_args

from msgspec.structs import replace

from hogtrack.batch.clips import Clip
from hogtrack.batch.settings import parse_height, parse_rotation, parse_slowmo, parse_time
from hogtrack.errors import HogtrackError
from hogtrack.labels import spelled_as_choice
from hogtrack.result import Handedness, View
from hogtrack.textfiles import Row, read_table

Parts = tuple[str, ...]

_NAME_COLUMNS = ("clip", "file", "folder", "video", "path")


def _choice(choices: tuple[str, ...]) -> Callable[[str], str]:
    def parse(text: str) -> str:
        if (choice := spelled_as_choice(text).removesuffix("-handed")) not in choices:
            raise ValueError(f"is not one of {', '.join(choices)}")
        return choice

    return parse


_CLIP_COLUMNS: dict[str, Callable[[str], Any]] = {
    "golfer": str,
    "club": str,
    "rotate": parse_rotation,
    "start": parse_time,
    "end": parse_time,
}
_OPTION_COLUMNS: dict[str, Callable[[str], Any]] = {
    "height": parse_height,
    "slowmo": parse_slowmo,
    "view": _choice(get_args(View)),
    "handedness": _choice(get_args(Handedness)),
}
_KNOWN_COLUMNS = {*_NAME_COLUMNS, *_CLIP_COLUMNS, *_OPTION_COLUMNS, "golfer_x", "golfer_y"}


def apply_clip_list(path: Path, clips: Sequence[Clip]) -> tuple[list[Clip], list[str]]:
    """The clips with the list's settings, and warnings about rows and columns that had no effect.

    A clip's own row outranks its folder's, and an empty cell changes nothing.
    """
    rows = read_table(path, _NAME_COLUMNS)
    unknown = [name for row in rows[:1] for name in row.cells if name not in _KNOWN_COLUMNS]
    warnings = [f"{path}: the column {name!r} is not one that hogtrack reads" for name in unknown]
    places = [_places(clip.path) for clip in clips]
    every_place = {place for of_clip in places for place in of_clip}
    row_at: dict[Parts, Row] = {}
    for row in rows:
        place = _place_named(row, every_place)
        if place is None:
            warnings.append(f"{path}, line {row.line}: this row names no clip or folder of the batch")
        elif (earlier := row_at.setdefault(place, row)).cells != row.cells:
            raise HogtrackError(
                f"{path}: lines {earlier.line} and {row.line} are about the same clip or folder"
            )
    changed = []
    for clip, of_clip in zip(clips, places, strict=True):
        for place in of_clip:
            if place in row_at:
                clip = _with_row(clip, row_at[place])
        changed.append(clip)
    return changed, warnings


def _parts(path: str) -> Parts:
    """A path as people compare them: either slash, any letter case, accents composed or not."""
    plain = unicodedata.normalize("NFC", path).casefold().replace("\\", "/")
    return tuple(part for part in plain.split("/") if part not in ("", "."))


def _places(video: Path) -> list[Parts]:
    """All that a row may name to reach a video, from the outermost folder to the stem and the file."""
    parts = _parts(os.path.abspath(video))
    return [*(parts[:depth] for depth in range(1, len(parts))), (*parts[:-1], Path(parts[-1]).stem), parts]


def _place_named(row: Row, places: set[Parts]) -> Parts | None:
    columns = [column for column in _NAME_COLUMNS if row.text(column)]
    if not columns:
        return None
    name = "/".join(row.cells[column] for column in sorted(columns, key=lambda column: column != "folder"))
    beside_list = _parts(os.path.abspath(row.path.parent / name.replace("\\", "/")))
    if beside_list in places:
        return beside_list
    ending = _parts(name)
    matches = [place for place in places if place[-len(ending) :] == ending]
    if len(matches) > 1:
        raise row.error(columns[0], f"could be any of {len(matches)} clips or folders: give more of its path")
    return matches[0] if matches else None


def _with_row(clip: Clip, row: Row) -> Clip:
    options = _parsed(row, _OPTION_COLUMNS)
    x, y = row.number("golfer_x"), row.number("golfer_y")
    if x is not None and y is not None:
        options["golfer"] = x, y
    elif (x, y) != (None, None):
        raise HogtrackError(f"{row.path}, line {row.line}: give both golfer_x and golfer_y, or neither")
    return replace(clip, options=replace(clip.options, **options), **_parsed(row, _CLIP_COLUMNS))


def _parsed(row: Row, columns: dict[str, Callable[[str], Any]]) -> dict[str, Any]:
    values = {}
    for column, parse in columns.items():
        if text := row.text(column):
            try:
                values[column] = parse(text)
            except ValueError as error:
                raise row.error(column, str(error)) from error
    return values
