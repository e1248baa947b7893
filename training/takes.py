"""Varied copies of a clip, as another camera on another day might have filmed it."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple, TypeVar

import cv2
import numpy as np
from joblib import Parallel, delayed

from hogtrack.arrays import Flags, Floats, Ints
from hogtrack.golfers.detector import Stance
from hogtrack.golfers.stage import Shot, Stage
from hogtrack.picture import Picture
from hogtrack.result import EVENTS
from training.clip import CLUB, FIRST_JOINT, Clip
from training.looks import Backdrop, Lighting
from training.progress import with_progress

T = TypeVar("T")
STANCE_ERROR = (0.03, 0.04, 0.11)  # the detector's on unseen golfers: x, y and log height
_REAL_TIME_FRAMES = 19  # from toe_up to impact, at 30 frames a second
_BACKDROPS_A_CLIP = 8


class Plan(NamedTuple):
    """Which takes to make."""

    copies: dict[str, int]  # for each kind of clip
    slow_share: float = 0.3  # users mostly film in real time, so most slow motion is sped up to that
    most_backdrop: float = 0.5  # how far other scenery may replace the clip's; at 1 the club is lost too
    varied: bool = True  # if not, a take is the clip as it was filmed
    keeps_labels: bool = True  # whether sparse labels' frames are shown, even at the cost of an even pace


class Take:
    """One copy: mirrored, turned, tilted, rescaled, cropped, shaken, relit, and with frames dropped.

    `frames` are the clip's frames that it shows. `points`, `stances` and `outside` have a row for each.
    """

    def __init__(
        self,
        clip: Clip,
        decoded: tuple[list[Picture], Floats, float],
        plan: Plan,
        backdrops: list[Path],
        rng: np.random.Generator,
    ) -> None:
        self.clip, self.rng = clip, rng
        self._pictures, times, shrunk = decoded
        self.varied = plan.varied
        self.frames: Ints
        if not plan.varied:
            self.mirrored, self.frames, self.times = False, np.arange(len(times)), times
            self.points, self.stances = clip.points * shrunk, clip.stances * shrunk
            self.outside = np.zeros(clip.points.shape[:2], bool)
            return
        self.mirrored = rng.random() < 0.5
        self._choose_frames(times, plan)
        self._choose_camera(shrunk)
        self._lighting = Lighting(rng)
        self._backdrop = None
        if backdrops and clip.has_still_camera and rng.random() < 0.5:
            strength = min(rng.uniform(0.3, 1.3), 1) * plan.most_backdrop
            joints, height = clip.points[:, FIRST_JOINT:] * shrunk, clip.height * shrunk
            path = backdrops[rng.integers(len(backdrops))]
            self._backdrop = Backdrop(path, self._pictures[0], joints, height, strength)

    @property
    def left_handed(self) -> bool:
        """Whether the golfer looks left-handed in this take."""
        return self.mirrored != self.clip.left_handed

    @property
    def placed(self) -> Flags:
        return ~np.isnan(self.stances[:, 0])

    @property
    def usable(self) -> Flags:
        """The frames to draw samples of the hands and the club from."""
        return self.placed & self.clip.checked[self.frames] if self.clip.is_sparse else self.placed

    def share(self, most: int) -> float:
        """The chance with which to sample each usable frame, so as to get about `most` of them."""
        return most / max(int(self.usable.sum()), 1)

    def _choose_frames(self, times: Floats, plan: Plan) -> None:
        rng, events = self.rng, dict(zip(EVENTS, self.clip.events, strict=True))
        length = events["impact"] - events["toe_up"]
        slowness = max(np.nan_to_num(length) / _REAL_TIME_FRAMES, 1)
        stays_slow = rng.random() < plan.slow_share
        kept_slowness = np.exp(rng.uniform(0.7, 3)) if stays_slow else rng.uniform(0.75, 1.4)
        step = max(round(slowness / kept_slowness), 1)
        count = len(times)
        self.frames = np.arange(rng.integers(min(step, count)), count, step)
        if len(self.frames) > 1 and rng.random() < 0.2:
            self.frames = self.frames[rng.random(len(self.frames)) > 0.1]
        if self.clip.is_sparse and plan.keeps_labels:
            self.frames = _moved_onto(self.frames, np.flatnonzero(self.clip.checked[:count]))
        # Slow motion plays at 30 frames a second, or keeps the times at which it was filmed.
        self.times = times[self.frames] / (1 if slowness < 2.5 else step if rng.random() < 0.7 else slowness)
        self._smear = int(rng.integers(step // 2 + 1)) if rng.random() < 0.5 else 0

    def _choose_camera(self, shrunk: float) -> None:
        rng, source = self.rng, self._pictures[0]
        stances = self.clip.stances * shrunk
        known = stances[self.clip.placed]
        x, y, height = np.median(known, axis=0) if len(known) else (source.width / 2, source.height / 2, 250)
        scale = min(1, rng.uniform(100, 190) / height) if rng.random() < 0.25 else 1
        stretch = np.exp(rng.normal(0, 0.09)) * (-1 if self.mirrored else 1)
        if self.clip.kind == "stills":  # most of them were squeezed into a square
            stretch *= rng.uniform(1.2, 1.6)
        # A phone held high and near makes the head large and the legs short.
        tilt = np.clip(rng.normal(0.08, 0.16), -0.25, 0.45) * (rng.random() < 0.6) / height
        warp = np.eye(3)
        warp[:2] = cv2.getRotationMatrix2D((0, 0), rng.normal(0, 2.5), scale) * [[stretch], [1]]
        warp = warp @ [[1, 0, 0], [0, 1, 0], [0, tilt, 1]] @ [[1, 0, -x], [0, 1, -y], [0, 0, 1]]

        def moved(points: Floats) -> Floats:
            projected = points @ warp[:, :2].T + warp[:, 2]
            return projected[..., :2] / projected[..., 2:]

        top, bottom = max(y - 1.5 * height, 0), min(y + 1.5 * height, source.height)
        sides = moved(np.array([(0, y), (source.width, y), (x, top), (x, bottom)]))
        low, high = np.maximum(sides.min(axis=0), -2 * height), np.minimum(sides.max(axis=0), 2 * height)
        if len(known) and rng.random() < 0.35:  # so that the club leaves the picture
            low = np.maximum(low, -height * scale * rng.uniform((0.25, 0.58), (0.9, 1.05)))
            high = np.minimum(high, height * scale * rng.uniform((0.25, 0.5), (0.9, 0.9)))
        self._size = tuple((2 * ((high - low) // 2)).astype(int).tolist())
        shake = rng.normal(0, height * scale * 0.0015 * (rng.random() < 0.25), (len(self.frames), 2))
        drift = np.cumsum(cv2.blur(shake, (1, 5)), axis=0) * 2 + shake / 2
        shifts = drift - drift.mean(axis=0) - low
        self._warps = [np.array([[1, 0, dx], [0, 1, dy], [0, 0, 1]]) @ warp for dx, dy in shifts]

        self.points = moved(self.clip.points[self.frames] * shrunk) + shifts[:, None]
        shown = stances[self.frames]
        heads, ankles = (moved(shown[:, :2] + shown[:, 2:] * (0, down)) + shifts for down in (-0.5, 0.4))
        heights = (ankles[:, 1] - heads[:, 1]) / 0.9
        self.stances = np.column_stack([ankles[:, 0], ankles[:, 1] - 0.4 * heights, heights])
        self.outside = ((self.points < 0) | (self.points > self._size)).any(axis=2)
        self.outside[:, CLUB] |= self.clip.club_out[self.frames]

    def picture(self, index: int) -> Picture:
        frame = self.frames[index]
        source = self._pictures[frame]
        if not self.varied:
            return source
        planes: list[np.ndarray] = [source.y, source.u, source.v]
        if self._smear:  # neighbours in slow motion make a long exposure
            near = self._pictures[max(frame - self._smear, 0) : frame + self._smear + 1]
            total = sum(picture.y.astype(np.uint16) for picture in near)
            planes[0] = np.asarray(total // len(near), np.uint8)
        if self._backdrop:
            planes = self._backdrop.behind(planes, frame)
        for i, shrink in enumerate((1, 2, 2)):
            # OpenCV puts pixel centres on whole numbers.
            to_picture = np.array([[shrink, 0, shrink / 2], [0, shrink, shrink / 2], [0, 0, 1]])
            warp = np.linalg.solve(to_picture, self._warps[index] @ to_picture)
            size = (self._size[0] // shrink, self._size[1] // shrink)
            planes[i] = cv2.warpPerspective(planes[i], warp, size, borderMode=cv2.BORDER_REPLICATE)
        return self._lighting.light(planes)

    def shots(self) -> Iterator[tuple[int, Shot]]:
        """The labelled stretch on a stage that is placed as roughly as the detector places it."""
        error = self.rng.normal(0, STANCE_ERROR) * self.varied
        stage = None
        precious = self.usable & (self.clip.is_sparse and self.varied)
        for index in np.flatnonzero(self.placed).tolist():
            stance = Stance(*self.stances[index]).nudged(*error)
            if stage is None or stage.was_cut:
                stage = Stage(stance, 1.0)
            elif stage.placement.stance.distance(stance) > 0.1:
                stage.move_to(stance)
            if shot := stage.shoot(self.picture(index), even_if_repeated=precious[index]):
                yield index, shot


def _moved_onto(frames: Ints, labelled: Ints) -> Ints:
    """The frames, with each labelled one in the place of its nearest."""
    if not len(frames):
        return labelled
    return np.union1d(np.delete(frames, np.abs(frames - labelled[:, None]).argmin(axis=1)), labelled)


def over_takes(
    work: Callable[[Take], T], clips: list[Clip], plan: Plan, rng: np.random.Generator, name: str
) -> list[T]:
    """Do the work on fresh takes, on every core."""
    backdrops = [clip.path for clip in clips if clip.kind == "backgrounds"]
    chosen = [
        clip
        for clip in clips
        if clip.kind in plan.copies and (clip.kind == "backgrounds" or clip.placed.any())
    ]
    jobs = (
        delayed(_on_clip)(
            work, clip, plan, seed.permutation(np.array(backdrops))[:_BACKDROPS_A_CLIP].tolist(), seed
        )
        for clip, seed in zip(chosen, rng.spawn(len(chosen)), strict=True)
    )
    done = Parallel(n_jobs=-1, return_as="generator")(jobs)
    return [result for results in with_progress(done, name, len(chosen)) for result in results]


def _on_clip(
    work: Callable[[Take], T], clip: Clip, plan: Plan, backdrops: list[Path], rng: np.random.Generator
) -> list[T]:
    cv2.setNumThreads(1)
    decoded = clip.decode()
    copies = max(round(plan.copies[clip.kind] * clip.weight), 1)
    return [work(Take(clip, decoded, plan, backdrops, rng)) for _ in range(copies)]
