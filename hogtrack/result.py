"""What an analysis gives, and its form on disk (result.json)."""

from os import PathLike
from pathlib import Path
from typing import Literal, TypeVar, get_args

import msgspec

from hogtrack.errors import HogtrackError

FORMAT = 1
RESULT = "result.json"

T = TypeVar("T")

View = Literal["face-on", "down-the-line", "other"]
Handedness = Literal["right", "left"]
EventName = Literal[
    "address", "toe_up", "mid_backswing", "top", "mid_downswing", "impact", "mid_follow_through", "finish"
]
EVENTS: tuple[EventName, ...] = get_args(EventName)
JOINTS = (
    "head",
    *(
        f"{side}_{joint}"
        for joint in ("shoulder", "elbow", "wrist", "hip", "knee", "ankle")
        for side in ("left", "right")
    ),
)

Unit = Literal["s", "ratio", "deg", "heights", "m", "heights/s", "m/s"]
Playback = Literal["real-time", "slow-motion", "ramped", "unknown"]
MEASURES = (
    *("backswing_time", "downswing_time", "tempo", "peak_hand_speed", "peak_club_speed"),
    *("lag_angle", "swing_plane", "plane_offset"),
    *(f"{move}_{event}" for move in ("head_sway", "head_lift", "hip_sway") for event in ("top", "impact")),
    *(
        f"{part}_angle_{event}"
        for part in ("spine", "lead_elbow", "lead_knee")
        for event in ("address", "top", "impact")
    ),
    *(f"shaft_angle_{event}" for event in EVENTS),
)


class Point(msgspec.Struct):
    """The hands or the club head, in pixels of the upright frame at its stored size."""

    x: float
    y: float
    state: Literal["seen", "inferred"]
    confidence: float


class Joint(msgspec.Struct, omit_defaults=True):
    """A body joint in pixels. Only imported 3D keypoints have a depth `z`."""

    x: float
    y: float
    confidence: float
    z: float | None = None


class Event(msgspec.Struct):
    """A swing event: the nearest frame, and the time, which may fall between frames."""

    frame: int
    time: float
    confidence: float


class Frame(msgspec.Struct):
    """What is known of one frame. A point that is unknown or outside the picture is None."""

    frame: int
    time: float
    hands: Point | None = None
    club: Point | None = None
    joints: dict[str, Joint | None] = {}


class Measure(msgspec.Struct):
    """A value in the picture's plane, and how far other frames of the same swing might move it."""

    value: float
    error: float
    unit: Unit


class Curve(msgspec.Struct):
    """A measure over time: one value and error for each of the swing's frames, None where not seen."""

    values: list[float | None]
    errors: list[float | None]
    unit: Unit


class Measures(msgspec.Struct, kw_only=True):
    """What was measured of a swing, as docs/measures.md defines it.

    Each name in MEASURES is in `values`, or else in `withheld` with the reason. So is each of the curves
    `hand_speed` and `club_speed` either in `curves` or in `withheld`.
    """

    playback: Playback = "unknown"  # whether the video's seconds are those of life
    values: dict[str, Measure] = {}
    curves: dict[str, Curve] = {}
    withheld: dict[str, str] = {}


class Swing(msgspec.Struct, kw_only=True):
    """One swing, with every frame from a little before address to a little after the finish."""

    view: View
    handedness: Handedness
    body: tuple[float, float, float, float]
    golfer_height: float
    pixel_aspect: float = 1.0  # a pixel's width over its height: multiply x by it before taking angles
    events: dict[EventName, Event | None]
    measures: Measures = msgspec.field(default_factory=Measures)
    frames: list[Frame]

    @property
    def quality(self) -> float:
        """From 0 to 1: the mean confidence of hands and club, counting points that were not seen as 0."""
        points = [point for frame in self.frames for point in (frame.hands, frame.club)]
        return sum(p.confidence for p in points if p and p.state == "seen") / max(len(points), 1)


class Video(msgspec.Struct):
    """The video that was analysed: its upright size, and how many frames it shows."""

    width: int
    height: int
    frames: int
    path: str | None = None  # absolute, at the time of the analysis
    captured: str | None = None  # when it was filmed, in ISO 8601, if the file says
    rotation: int = 0  # degrees clockwise that made it upright: its tag and `rotate` together
    rotate: int = 0  # the part of `rotation` that the user asked for
    start: float = 0.0  # the stretch that was analysed, in seconds
    end: float | None = None


class Result(msgspec.Struct, kw_only=True):
    """Every swing of one video. `reason` says why there is none."""

    format: int = FORMAT
    video: Video
    golfer: str | None = None  # a name, from the clip list or the clip's sub-folder
    club: str | None = None
    swings: list[Swing]
    reason: str | None = None
    warnings: list[str] = []


class _Header(msgspec.Struct):
    format: int


def load(path: str | PathLike[str]) -> Result:
    """Read a result.json, given the file or its folder."""
    file = Path(path)
    return read_versioned(file / RESULT if file.is_dir() else file, Result, FORMAT, "result")


def read_versioned(file: Path, shape: type[T], known_format: int, noun: str) -> T:
    """Read one of hogtrack's JSON files, unless it has another format number."""
    try:
        text = file.read_text(encoding="utf-8-sig")
        if (found := msgspec.json.decode(text, type=_Header).format) != known_format:
            raise HogtrackError(
                f"{file}: {noun} format {found}, but this hogtrack reads format {known_format}"
            )
        return msgspec.json.decode(text, type=shape)
    except OSError as error:
        raise HogtrackError(f"{file}: {error.strerror}") from error
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise HogtrackError(f"{file}: not a hogtrack {noun} ({error})") from error
