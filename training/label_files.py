"""Finding a corpus's label files and their videos, and checking that the two fit."""

from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import asdict, replace

from hogtrack.batch.clips import VIDEO_SUFFIXES
from hogtrack.errors import HogtrackError, naming
from hogtrack.labels import FIX_SUFFIX, Labels, read_labels
from hogtrack.result import EVENTS
from hogtrack.textfiles import plain_name
from hogtrack.video import VideoFile


class Labelled(NamedTuple):
    video: Path
    labels: Labels
    frames: int


def visible_files(folder: Path) -> list[Path]:
    """The files of a folder that may be missing, without the hidden ones that systems leave about."""
    with naming(folder):
        found = folder.iterdir() if folder.is_dir() else ()
        return sorted(path for path in found if not path.name.startswith(".") and not path.is_dir())


def labelled_videos(corpus: Path, split: str) -> list[Labelled]:
    """The videos of one split. Several label files of one video are merged, with its fix file on top."""
    if not corpus.is_dir():
        raise HogtrackError(f"{corpus}: {'not a folder' if corpus.exists() else 'no such folder'}")
    videos = [
        path
        for folder in (corpus / "clips", corpus / "golfdb", corpus)
        for path in visible_files(folder)
        if path.suffix.lower() in VIDEO_SUFFIXES
    ]
    files_of: dict[str, dict[Path, Labels]] = {}
    for file in _label_files(corpus, videos):
        labels = read_labels(file)
        files_of.setdefault(labels.clip, {})[file] = labels
    found = []
    for name, files in files_of.items():
        merged = _merged(*files.values())
        if plain_name(merged.split or "train") == split:
            found.append(_checked(_video_named(name, videos, next(iter(files))), files, merged))
    if not found:
        raise HogtrackError(f'{corpus}: none of its labels are in the split "{split}"')
    return found


def _label_files(corpus: Path, videos: list[Path]) -> list[Path]:
    files = [path for path in visible_files(corpus / "labels") if path.suffix.lower() == ".json"]
    beside = [*visible_files(corpus / "clips"), *visible_files(corpus)]
    named_as_videos = {video.with_suffix(".json") for video in videos}
    files += [path for path in beside if path in named_as_videos]
    files += [path for path in beside if path.name.endswith(FIX_SUFFIX)]
    if not files:
        raise HogtrackError(f"{corpus}: no labels here, as labels/NAME.json or clips/NAME{FIX_SUFFIX}")
    return files


def _merged(labels: Labels, *later: Labels) -> Labels:
    for other in later:
        given = {name: value for name, value in asdict(other).items() if value is not None}
        given |= {"events": labels.events | other.events, "points": labels.points | other.points}
        labels = replace(labels, **given)
    return labels


def _video_named(name: str, videos: list[Path], file: Path) -> Path:
    found = [video for video in videos if name in (video.stem, video.name)]
    if not found:
        raise HogtrackError(f"{file}: no video for these labels, such as clips/{name}.mp4")
    if len(found) > 1:
        raise HogtrackError(f"{file}: these labels could be for {found[0]} or {found[1]}; rename one")
    return found[0]


def _checked(path: Path, files: dict[Path, Labels], merged: Labels) -> Labelled:
    with VideoFile(path) as video:
        frames = video.count_frames()
        for file, labels in files.items():
            if fault := _misfit(labels, video.width, video.height, frames) or _disorder(labels):
                raise HogtrackError(f"{file}: {fault}")
    return Labelled(path, merged, frames)


def _misfit(labels: Labels, width: int, height: int, frames: int) -> str | None:
    if (labels.width or width, labels.height or height) != (width, height):
        return f"made for a picture of {labels.width}x{labels.height}, not {width}x{height}"
    marked = [*labels.points, *(frame for frame in labels.events.values() if frame is not None)]
    if not marked:
        return "no point or event has a frame"
    if max(marked) >= frames:
        return f"frame {max(marked)} is past the end of the video, whose last frame is {frames - 1}"
    if labels.body and min(labels.body[2:]) <= 0:
        return 'the width and height of "body" must be above 0'
    for number, fix in labels.points.items():
        for mark in (fix.hands, fix.club):
            if isinstance(mark, tuple) and not (0 <= mark[0] <= width and 0 <= mark[1] <= height):
                return f'frame {number}: {list(mark)} is outside the picture; write "out" for such a point'
    return None


def _disorder(labels: Labels) -> str | None:
    shown = [(name, frame) for name in EVENTS if (frame := labels.events.get(name)) is not None]
    for (first, first_frame), (second, second_frame) in pairwise(shown):
        if second_frame < first_frame:
            return f"{second} (frame {second_frame}) comes before {first} (frame {first_frame})"
    return None
