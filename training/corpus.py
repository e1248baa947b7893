"""Labelled footage on disk: swings, stills and backgrounds."""

import csv
from collections import Counter
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

import cv2
import numpy as np
from sklearn.model_selection import GroupKFold

from hogtrack.arrays import Flags, Floats
from hogtrack.errors import HogtrackError
from hogtrack.golfers.detector import FORWARD_LEAN, Stance, detect_golfers
from hogtrack.labels import FIX_SUFFIX, Labels, read_labels
from hogtrack.model_files import load_models
from hogtrack.picture import Picture, Region
from hogtrack.result import EVENTS, JOINTS
from hogtrack.video import read_pictures

FOLDS = 4
_KEPT_HEIGHT = 250  # pixels; more than this of a golfer is never used
_ANKLES = [JOINTS.index("left_ankle"), JOINTS.index("right_ankle")]
_WRISTS = [JOINTS.index("left_wrist"), JOINTS.index("right_wrist")]
CLUB, HANDS, FIRST_JOINT = range(3)


@dataclass(frozen=True)
class Clip:
    """A video or a still, with its labels in pixels. NaN is unknown."""

    name: str
    path: Path
    kind: str  # "clips", "golfdb", "stills" or "backgrounds"
    group: str
    points: Floats  # (frames, 15, 2): the club, the hands, then the joints
    stances: Floats  # (frames, 3)
    club_out: Flags
    checked: Flags  # frames of the label file itself, which are surer than the dense ones
    events: Floats
    view: str = "other"
    left_handed: bool = False
    weight: float = 1.0  # less in a large group

    @property
    def height(self) -> float:
        return float(np.nanmedian(self.stances[:, 2]))

    @property
    def has_still_camera(self) -> bool:
        placed = self.stances[~np.isnan(self.stances[:, 0])]
        return len(placed) > 0 and bool(np.ptp(placed[:, :2], axis=0).max() < 0.1 * placed[0, 2])

    def decode(self) -> tuple[list[Picture], Floats, float]:
        """Its pictures, their times, and the factor by which they were shrunk."""
        if self.kind in ("stills", "backgrounds"):
            timed = iter([(read_still(self.path), 0.0)])
        else:
            timed = read_pictures(self.path)
        scale = 1.0 if self.kind == "backgrounds" else min(1.0, _KEPT_HEIGHT / self.height)
        pictures, times = [], []
        for picture, time in timed:
            rows, columns = (2 * int(side * scale / 2) for side in picture.y.shape)
            region = Region(0, 0, columns / scale, rows / scale)
            chroma = picture.chroma(region, (rows // 2, columns // 2))
            pictures.append(Picture(picture.luma(region, (rows, columns)), *chroma))
            times.append(time)
        return pictures, np.array(times), scale


def read_still(path: Path) -> Picture:
    image = np.asarray(cv2.imread(str(path)), np.uint8)
    height, width = image.shape[:2]
    even = np.pad(image, ((0, height % 2), (0, width % 2), (0, 0)), mode="edge")
    y, colour = np.split(np.asarray(cv2.cvtColor(even, cv2.COLOR_BGR2YUV_I420), np.uint8), [len(even)])
    u, v = colour.reshape(2, len(even) // 2, -1)
    return Picture(y[:height, :width], u, v)


def read_corpus(folder: Path, split: str = "train") -> list[Clip]:
    """The swings of one split; with the training split come any stills and backgrounds."""
    groups = {row["clip"]: row["group"] for row in read_rows(folder / "clips.csv")}
    files = [*sorted(folder.glob("labels/*.json")), *sorted(folder.glob(f"clips/*{FIX_SUFFIX}"))]
    labelled = [labels for labels in map(read_labels, files) if (labels.split or "train") == split]
    clips = [_swing(folder, labels, groups.get(labels.clip, labels.clip)) for labels in labelled]
    sizes = Counter(clip.group for clip in clips)
    clips = [replace(clip, weight=sizes[clip.group] ** -0.5) for clip in clips]
    if split == "train":
        clips += [_still(folder, row) for row in read_rows(folder / "stills.csv")]
        nobody = np.full((1, FIRST_JOINT + len(JOINTS), 2), np.nan)
        clips += [
            _single(path, "backgrounds", nobody, np.nan) for path in sorted(folder.glob("backgrounds/*"))
        ]
    return clips


def hold_out(clips: list[Clip], fold: int) -> tuple[list[Clip], list[Clip]]:
    """The clips to train on, and the swings of one fold of groups."""
    swings = [clip for clip in clips if clip.kind in ("clips", "golfdb")]
    groups = {clip.group: clip.kind for clip in swings}
    held: set[str] = set()
    for kind in set(groups.values()):
        members = [clip.group for clip in swings if groups[clip.group] == kind]
        _, chosen = list(GroupKFold(FOLDS).split(members, groups=members))[fold]
        held.update(members[index] for index in chosen)
    return [clip for clip in clips if clip.group not in held], [clip for clip in swings if clip.group in held]


def read_rows(path: Path) -> list[dict[str, str]]:
    return list(csv.DictReader(path.read_text(encoding="utf-8-sig").splitlines())) if path.exists() else []


def _positions(row: dict[str, str]) -> list[list[float]]:
    return [
        [float(row.get(f"{name}_{axis}") or "nan") for axis in "xy"] for name in ("club", "hands", *JOINTS)
    ]


def _swing(folder: Path, labels: Labels, group: str) -> Clip:
    kind, name = labels.set or "clips", labels.clip
    videos = [path for path in (folder / kind).iterdir() if path.stem == name and path.suffix != ".json"]
    if not videos:
        raise HogtrackError(f"{folder / kind}: no video for the labels of {name}")
    frames = labels.frames or sum(1 for _ in read_pictures(videos[0]))
    points = np.full((frames, FIRST_JOINT + len(JOINTS), 2), np.nan)
    club_out, checked = np.zeros((2, frames), bool)
    for row in read_rows(folder / "dense" / f"{name}.csv"):
        points[int(row["frame"])] = _positions(row)
    for frame, fix in labels.points.items():
        checked[frame], club_out[frame] = True, fix.club == "out"
        marks = {CLUB: fix.club, HANDS: fix.hands}
        for part, mark in (
            marks | {FIRST_JOINT + JOINTS.index(j): at for j, at in fix.joints.items()}
        ).items():
            if mark:
                points[frame, part] = np.nan if isinstance(mark, str) else mark
    events = np.array([labels.events.get(event) for event in EVENTS], float)
    stances = _stances(labels, points[:, FIRST_JOINT:], videos[0])
    view, left_handed = labels.view or "other", labels.handedness == "left"
    return Clip(name, videos[0], kind, group, points, stances, club_out, checked, events, view, left_handed)


def _first_stance(labels: Labels, video: Path) -> Stance:
    """From the body box, or else as the shipped detector sees the first labelled frame."""
    if labels.body:
        x, y, width, height = labels.body
        lean = FORWARD_LEAN * (labels.view == "down-the-line") * (1 if labels.handedness == "left" else -1)
        return Stance(x + width / 2 + lean * height, y + height / 2, labels.golfer_height or height)
    picture, _ = next(islice(read_pictures(video), min(labels.points), None))
    found = detect_golfers(picture, load_models()["golfer"][0])
    if not found:
        raise HogtrackError(f'{video}: no golfer found; give its labels a "body"')
    return found[0].stance


def _stances(labels: Labels, joints: Floats, video: Path) -> Floats:
    stances = np.full((len(joints), 3), np.nan)
    posed = np.flatnonzero(~np.isnan(joints[:, [0, *_ANKLES]]).any(axis=(1, 2)))
    if not len(posed):
        if labels.points:  # then the camera is taken to be still
            stances[:] = _first_stance(labels, video)
        return stances
    ankles = joints[posed][:, _ANKLES]
    height = labels.golfer_height
    if height is None:
        # Before the top, head to ankle is this share of the height in the clips that give both.
        early = posed <= max(labels.events.get("top") or 0, posed[0])
        share = 0.85 if labels.view == "down-the-line" else 0.81
        height = np.median((ankles[..., 1].max(axis=1) - joints[posed, 0, 1])[early]) / share
    padded = np.pad(ankles.mean(axis=1), ((4, 4), (0, 0)), mode="edge")
    steady = np.median(np.lib.stride_tricks.sliding_window_view(padded, 9, axis=0), axis=2)
    span = np.arange(posed[0], posed[-1] + 1)
    stances[span, 0] = np.interp(span, posed, steady[:, 0])
    stances[span, 1] = np.interp(span, posed, steady[:, 1]) - 0.4 * height
    stances[span, 2] = height
    return stances


def _still(folder: Path, row: dict[str, str]) -> Clip:
    points, height = np.array([_positions(row)]), float(row["golfer_height"])
    wrists = points[0, FIRST_JOINT:][_WRISTS].mean(axis=0)
    shaft = points[0, CLUB] - wrists
    points[0, HANDS] = wrists + 0.035 * height * shaft / np.hypot(*shaft)  # the grip lies past the wrists
    return _single(folder / "stills" / row["file"], "stills", points, height)


def _single(path: Path, kind: str, points: Floats, height: float) -> Clip:
    x, y = points[0, FIRST_JOINT:][_ANKLES].mean(axis=0)
    no, stances = np.zeros(1, bool), np.array([[x, y - 0.4 * height, height]])
    return Clip(path.stem, path, kind, path.stem, points, stances, no, no, np.full(len(EVENTS), np.nan))
