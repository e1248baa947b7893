"""Labelled footage on disk: swings, stills and backgrounds."""

import unicodedata
from collections import Counter
from dataclasses import replace
from pathlib import Path

import cv2
import msgspec
import numpy as np
from sklearn.model_selection import GroupKFold

from hogtrack.arrays import Floats
from hogtrack.errors import HogtrackError
from hogtrack.labels import Fix, Labels
from hogtrack.result import EVENTS
from hogtrack.textfiles import Row, read_table
from training.clip import CLUB, FIRST_JOINT, HANDS, POINTS, Clip, Kind, read_still
from training.label_files import Labelled, labelled_videos, visible_files
from training.stances import stance_of_still, stances_from_joints

FOLDS = 4
_WRISTS = [POINTS.index("left_wrist"), POINTS.index("right_wrist")]
_COLUMNS = [f"{name}_{axis}" for name in POINTS for axis in "xy"]


def read_corpus(folder: Path, split: str = "train", sparse: bool = False) -> list[Clip]:
    """The swings of one split; with the training split come any stills and backgrounds.

    With `sparse`, only what one labels by eye: the hands, club, events, view and hand in the label files
    of clips/. Only joints place a golfer here; `training.stances.placed` does the rest.
    """
    videos = labelled_videos(folder, split)
    groups = {_plain(row["clip"]): _plain(row["group"]) for row in read_rows(folder / "clips.csv")}
    clips = []
    for found in videos:
        name, video = found.labels.clip, found.video
        group = groups.get(_plain(video.stem)) or groups.get(_plain(video.name)) or name
        dense = folder / "dense" / f"{name}.csv"
        if not sparse:
            clips.append(_swing(found, group, _read_dense(dense, found.frames) if dense.exists() else None))
        elif found.labels.set != "golfdb":
            clips.append(_swing(found._replace(labels=_by_eye(found.labels)), group, None))
    sizes = Counter(clip.group for clip in clips)
    clips = [replace(clip, weight=sizes[clip.group] ** -0.5) for clip in clips]
    return clips + _stills(folder) + _backgrounds(folder) if split == "train" and not sparse else clips


def hold_out(clips: list[Clip], fold: int) -> tuple[list[Clip], list[Clip]]:
    """The clips to train on, and the swings of one fold of groups."""
    swings = [clip for clip in clips if clip.is_swing]
    groups = {clip.group: clip.kind for clip in swings}
    held: set[str] = set()
    for kind in set(groups.values()):
        members = [clip.group for clip in swings if groups[clip.group] == kind]
        if len(set(members)) < FOLDS:
            raise HogtrackError(f"--fold needs {FOLDS} groups of swings, and {kind}/ has {len(set(members))}")
        _, chosen = list(GroupKFold(FOLDS).split(members, groups=members))[fold]
        held.update(members[index] for index in chosen)
    return [clip for clip in clips if clip.group not in held], [clip for clip in swings if clip.group in held]


def read_rows(path: Path) -> list[dict[str, str]]:
    """The rows of a clips.csv, which may be missing."""
    return [row.cells for row in _table(path, "clip", "group")] if path.exists() else []


def _plain(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold()


def _table(path: Path, key: str, *needed: str) -> list[Row]:
    rows = read_table(path, [key])
    if missing := [column for row in rows[:1] for column in needed if column not in row.cells]:
        raise HogtrackError(f"{path}: no column named {missing[0]}")
    return rows


def _positions(row: Row) -> Floats:
    if not any(column in row.cells for column in _COLUMNS):
        raise HogtrackError(f"{row.path}: no column of positions, such as club_x and club_y")
    numbers = [None if row.cells.get(name, "").lower() == "nan" else row.number(name) for name in _COLUMNS]
    points = np.array(numbers, float).reshape(-1, 2)
    halves = np.isnan(points[:, 0]) != np.isnan(points[:, 1])
    if halves.any():
        name = POINTS[halves.argmax()]
        raise HogtrackError(f"{row.path}, line {row.line}: give both {name}_x and {name}_y, or neither")
    return points


def _unknown_points(frames: int) -> Floats:
    return np.full((frames, len(POINTS), 2), np.nan)


def _read_dense(path: Path, frames: int) -> Floats:
    points, seen = _unknown_points(frames), set()
    for row in _table(path, "frame"):
        frame = row.number("frame")
        if frame is None or not frame.is_integer() or not 0 <= frame < frames:
            raise row.error("frame", f"is not one of the video's frames, 0 to {frames - 1}")
        if frame in seen:
            raise row.error("frame", "has a row already")
        seen.add(frame)
        points[int(frame)] = _positions(row)
    return points


def _by_eye(labels: Labels) -> Labels:
    points = {frame: Fix(fix.hands, fix.club) for frame, fix in labels.points.items()}
    return msgspec.structs.replace(labels, points=points, body=None, golfer_height=None)


def _swing(found: Labelled, group: str, dense: Floats | None) -> Clip:
    video, labels, frames = found
    points = _unknown_points(frames) if dense is None else dense
    club_out, checked = np.zeros((2, frames), bool)
    for frame, fix in labels.points.items():
        checked[frame], club_out[frame] = True, fix.club == "out"
        for name, mark in {"club": fix.club, "hands": fix.hands, **fix.joints}.items():
            if mark:
                points[frame, POINTS.index(name)] = np.nan if isinstance(mark, str) else mark
    return Clip(
        labels.clip,
        video,
        "golfdb" if labels.set == "golfdb" else "clips",
        group,
        points,
        stances_from_joints(labels, points[:, FIRST_JOINT:]),
        club_out,
        checked,
        np.array([labels.events.get(event) for event in EVENTS], float),
        labels,
        is_sparse=dense is None and len(labels.points) < frames / 2,
    )


def _stills(folder: Path) -> list[Clip]:
    table, stills = folder / "stills.csv", []
    for row in _table(table, "file", "golfer_height") if table.exists() else ():
        points, height = _positions(row), row.number("golfer_height")
        if height is None or height <= 0:
            raise row.error("golfer_height", "is not a height in pixels")
        if np.isnan(points[HANDS, 0]):  # the grip lies past the wrists
            wrists = points[_WRISTS].mean(axis=0)
            shaft = points[CLUB] - wrists
            points[HANDS] = wrists + 0.035 * height * shaft / np.hypot(*shaft)
        stills.append(_single(folder / "stills" / row.cells["file"], "stills", points, height))
    return stills


def _backgrounds(folder: Path) -> list[Clip]:
    pictures = [path for path in visible_files(folder / "backgrounds") if cv2.haveImageReader(str(path))]
    return [_single(path, "backgrounds", _unknown_points(1)[0], np.nan) for path in pictures]


def _single(path: Path, kind: Kind, points: Floats, height: float) -> Clip:
    read_still(path)  # a bad one fails now, not in the middle of training
    no, stance = np.zeros(1, bool), stance_of_still(points[FIRST_JOINT:], height)
    return Clip(path.stem, path, kind, path.stem, points[None], stance, no, no, np.full(len(EVENTS), np.nan))
