"""Label files: the truth about one clip, for training, for evaluation and as fixes to a track."""

from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec

from hogtrack.errors import HogtrackError
from hogtrack.result import JOINTS, EventName, Handedness, View
from hogtrack.textfiles import converted, plain_name, read_json

FIX_SUFFIX = ".fix.json"

FrameNumber = Annotated[int, msgspec.Meta(ge=0)]
# The bounds also keep out NaN and infinity, which Python's JSON reader accepts.
Pixels = Annotated[float, msgspec.Meta(gt=-1e5, lt=1e5)]
Position = tuple[Pixels, Pixels]
Mark = Position | Literal["out", "hidden"]


class Fix(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """What is known of one frame. A point is a pixel, "out" of the picture, "hidden", or None: not given."""

    hands: Mark | None = None
    club: Mark | None = None
    joints: dict[str, Position] = {}

    def __post_init__(self) -> None:
        if unknown := self.joints.keys() - set(JOINTS):
            raise ValueError(f"no joint is called {min(unknown)!r}")


class Labels(msgspec.Struct, kw_only=True, omit_defaults=True):
    """One clip's labels. Every part is optional.

    An event that is None is not shown in the clip; one that is left out was not labelled.
    """

    clip: str = ""  # the video's stem; read_labels takes it from the file's name if it is left out
    set: str | None = None
    split: str | None = None
    width: int | None = None
    height: int | None = None
    frames: int | None = None
    view: View | None = None
    handedness: Handedness | None = None
    swing: str | None = None
    golfer_height: Annotated[float, msgspec.Meta(gt=0, lt=1e5)] | None = None
    body: tuple[Pixels, Pixels, Pixels, Pixels] | None = None
    events: dict[EventName, FrameNumber | None] = {}
    points: dict[FrameNumber, Fix] = {}


def read_labels(path: Path) -> Labels:
    """Read a label file or a fix file."""
    data = read_json(path, dict[str, Any])
    for name in ("view", "handedness"):
        if isinstance(data.get(name), str):
            data[name] = spelled_as_choice(data[name])
    # Frame by frame, so that a fault names its frame.
    points = converted(data.pop("points", {}), dict[FrameNumber, Any], f"{path}: points")
    labels = converted(data, Labels, str(path))
    labels.points = {n: converted(_lower_case(fix), Fix, f"{path}: frame {n}") for n, fix in points.items()}
    if not labels.points and not labels.events:
        raise HogtrackError(f'{path}: no "points" or "events" in this label file')
    labels.clip = labels.clip or path.stem.removesuffix(".fix")
    return labels


def read_label_folder(folder: Path) -> list[Labels]:
    """Read every label and fix file directly in `folder`, in order of name."""
    files = sorted(f for f in folder.glob("*.[jJ][sS][oO][nN]") if not f.name.startswith("."))
    if not files:
        raise HogtrackError(f"{folder}: no label files (*.json) here")
    return [read_labels(file) for file in files]


def fix_file(video: Path, given: Path | None = None) -> Path | None:
    """The fix file that applies to a video: the one given, or else `<stem>.fix.json` beside it."""
    beside = video.parent / (video.stem + FIX_SUFFIX)
    return given or (beside if beside.exists() else None)


def spelled_as_choice(text: str) -> str:
    """A view or a hand as hogtrack spells it: "Down the line" is down-the-line."""
    return plain_name(text).replace("_", "-")


def _lower_case(value: object) -> object:
    if isinstance(value, dict):
        return {key: _lower_case(item) for key, item in value.items()}
    return plain_name(value) if isinstance(value, str) else value
