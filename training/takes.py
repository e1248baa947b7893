"""Varied copies of a clip, as another camera on another day might have filmed it."""

from collections.abc import Callable, Iterator
from functools import cache
from typing import TypeVar

import cv2
import numpy as np
from joblib import Parallel, delayed
from rich.progress import track

from hogtrack.arrays import Bytes, Floats, Ints
from hogtrack.golfers.detector import Stance
from hogtrack.golfers.stage import Shot, Stage
from hogtrack.picture import Picture
from hogtrack.result import EVENTS
from training.corpus import CLUB, Clip

T = TypeVar("T")
_REAL_TIME_FRAMES = 19  # from toe_up to impact, at 30 frames a second


@cache
def _noise() -> Bytes:
    return np.random.default_rng(0).normal(128, 24, (2048, 2048)).clip(0, 255).astype(np.uint8)


class Take:
    """One copy: mirrored, turned, rescaled, cropped, shaken, relit, blurred, and with frames dropped.

    `frames` are the clip's frames that it shows. `points`, `stances` and `club_out` have a row for each.
    """

    def __init__(
        self, clip: Clip, decoded: tuple[list[Picture], Floats, float], rng: np.random.Generator
    ) -> None:
        self.clip, self.rng = clip, rng
        self._pictures, times, shrunk = decoded
        self.mirrored = rng.random() < 0.5
        self._choose_frames(times)
        self._choose_camera(shrunk)
        self._choose_light()

    def _choose_frames(self, times: Floats) -> None:
        rng, events = self.rng, dict(zip(EVENTS, self.clip.events, strict=True))
        length = np.nan_to_num(events["impact"] - events["toe_up"], nan=0) or 2.5 * (
            events["impact"] - events["top"]
        )
        slowness = max(np.nan_to_num(length) / _REAL_TIME_FRAMES, 1)
        # Users mostly film in real time, so slow motion is mostly sped up to that.
        real_time = rng.random() < 0.65
        step = max(round(slowness * rng.uniform(0.7, 1.3) if real_time else slowness / rng.uniform(2, 8)), 1)
        self.frames: Ints = np.arange(
            rng.integers(min(step, len(times))), min(len(times), len(self.clip.points)), step
        )
        if len(self.frames) > 1 and rng.random() < 0.2:
            self.frames = self.frames[rng.random(len(self.frames)) > 0.1]
        self.times = times[self.frames] / (step if slowness > 2.5 else 1)
        self._smear = int(rng.integers(step // 4 + 1)) if rng.random() < 0.5 else 0

    def _choose_camera(self, shrunk: float) -> None:
        rng, source = self.rng, self._pictures[0]
        stances = self.clip.stances * shrunk
        known = stances[~np.isnan(stances[:, 0])]
        x, y, height = np.median(known, axis=0) if len(known) else (source.width / 2, source.height / 2, 250)
        scale = min(1, rng.uniform(100, 190) / height) if rng.random() < 0.25 else 1
        warp = cv2.getRotationMatrix2D((x, y), rng.normal(0, 2.5), scale)
        stretch = np.exp(rng.normal(0, 0.06)) * (-1 if self.mirrored else 1)
        warp[0] *= stretch
        corners = np.array([[0, 0], [source.width, source.height]]) * (scale * stretch, scale)
        centre = warp @ (x, y, 1)
        corners += centre - (x * scale * stretch, y * scale)
        low, high = corners.min(axis=0), corners.max(axis=0)
        if len(known) and rng.random() < 0.3:  # so that the club leaves the picture
            low = np.maximum(low, centre - height * scale * rng.uniform((0.45, 0.65), (1, 1.1)))
            high = np.minimum(high, centre + height * scale * rng.uniform((0.45, 0.5), (1, 0.9)))
        self._size = tuple((2 * ((high - low) // 2)).astype(int).tolist())
        shake = rng.normal(0, height * scale * 0.0015 * (rng.random() < 0.25), (len(self.frames), 2))
        drift = cv2.blur(shake, (1, 5)).cumsum(axis=0) * 2 + shake / 2
        self._warps = np.repeat(warp[None], len(self.frames), axis=0)
        self._warps[:, :, 2] += drift - drift.mean(axis=0) - low

        def moved(points: Floats) -> Floats:
            return points @ warp[:, :2].T + self._warps[:, None, :, 2]

        self.points = moved(self.clip.points[self.frames] * shrunk)
        self.stances = np.column_stack(
            [moved(stances[self.frames, None, :2])[:, 0], stances[self.frames, 2] * scale]
        )
        self.outside = ((self.points < 0) | (self.points > self._size)).any(axis=2)
        self.club_out = self.clip.club_out[self.frames] | self.outside[:, CLUB]

    def _choose_light(self) -> None:
        rng, levels = self.rng, np.arange(256) / 255
        contrast = rng.uniform(0.4, 1) if rng.random() < 0.4 else 1
        luma = rng.uniform(0, 1 - contrast) * 0.7 + contrast * levels ** np.exp(rng.normal(0, 0.25))
        colour = 0 if rng.random() < 0.06 else contrast * rng.uniform(0.6, 1.5)
        tints = [0.5 + rng.normal(0, 0.02 * colour) + colour * (levels - 0.5) for _ in "uv"]
        self._tables = [np.rint(255 * table).clip(0, 255).astype(np.uint8) for table in (luma, *tints)]
        self._blur = rng.uniform(0.5, 1.1) if rng.random() < 0.2 else 0
        self._grain = rng.uniform(0.03, 0.2) if rng.random() < 0.3 else 0

    def picture(self, index: int) -> Picture:
        frame = self.frames[index]
        source = self._pictures[frame]
        luma: np.ndarray = source.y
        if self._smear:  # neighbours in slow motion make a long exposure
            near = self._pictures[max(frame - self._smear, 0) : frame + self._smear + 1]
            luma = (sum(picture.y.astype(np.uint16) for picture in near) // np.uint16(len(near))).astype(
                np.uint8
            )
        planes = []
        for plane, table, shrink in zip((luma, source.u, source.v), self._tables, (1, 2, 2), strict=True):
            warp = self._warps[index] / (1, 1, shrink)
            warp[:, 2] += warp[:, :2].sum(axis=1) / 2 - 0.5  # OpenCV puts pixel centres on whole numbers
            size = (self._size[0] // shrink, self._size[1] // shrink)
            planes.append(cv2.LUT(cv2.warpAffine(plane, warp, size, borderMode=cv2.BORDER_REPLICATE), table))
        if self._blur:
            planes[0] = cv2.GaussianBlur(planes[0], (5, 5), self._blur)
        if self._grain and max(self._size) < 1900:
            top, left = self.rng.integers(128, size=2)
            grain = _noise()[top : top + self._size[1], left : left + self._size[0]]
            planes[0] = cv2.addWeighted(planes[0], 1, grain, self._grain, -128 * self._grain)
        y, u, v = (np.asarray(plane, np.uint8) for plane in planes)
        return Picture(y, u, v)

    def shots(self) -> Iterator[tuple[int, Shot]]:
        """The labelled stretch on a stage that is placed as roughly as the detector places it."""
        error = self.rng.normal(0, (0.02, 0.025, 0.06))
        stage = None
        for index in np.flatnonzero(~np.isnan(self.stances[:, 0])).tolist():
            x, y, height = self.stances[index]
            stance = Stance(x + error[0] * height, y + error[1] * height, height * np.exp(error[2]))
            if stage is None or stage.was_cut:
                stage = Stage(stance, 1.0)
            elif stage.placement.stance.distance(stance) > 0.1:
                stage.move_to(stance)
            if shot := stage.shoot(self.picture(index)):
                yield index, shot


def over_takes(
    work: Callable[[Take], T], clips: list[Clip], copies: dict[str, int], rng: np.random.Generator, name: str
) -> list[T]:
    """Do the work on fresh takes, on every core. `copies` says how many for each kind of clip."""
    chosen = [
        clip for clip in clips if copies.get(clip.kind) and (clip.kind == "backgrounds" or _is_placed(clip))
    ]
    jobs = (
        delayed(_on_clip)(work, clip, copies[clip.kind], seed)
        for clip, seed in zip(chosen, rng.spawn(len(chosen)), strict=True)
    )
    done = Parallel(n_jobs=-1, return_as="generator")(jobs)
    return [result for results in track(done, name, len(chosen), transient=True) for result in results]


def _is_placed(clip: Clip) -> bool:
    return not np.isnan(clip.stances[:, 0]).all()


def _on_clip(work: Callable[[Take], T], clip: Clip, copies: int, rng: np.random.Generator) -> list[T]:
    cv2.setNumThreads(1)
    decoded = clip.decode()
    return [work(Take(clip, decoded, rng)) for _ in range(max(round(copies * clip.weight), 1))]
