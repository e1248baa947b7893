"""One filmed swing: the camera, the frames and their labels."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import cv2
import numpy as np

from .figure import Figure
from .geometry import Array, Camera
from .motion import SIDES, Swing
from .scene import Scene
from .surface import rasterise

VIEWS, HANDEDNESS = ("down-the-line", "face-on"), ("right", "left")
JOINTS = ["head"] + [
    f"{side}_{name}" for name in ("shoulder", "elbow", "wrist", "hip", "knee", "ankle") for side in SIDES
]
ADDRESS_SECONDS, FINISH_SECONDS = 0.5, 0.6
GOLFER_SHARE = 0.46  # of the picture's height, unless the club would then leave the picture
JITTER = [(-0.125, -0.375), (0.375, -0.125), (-0.375, 0.125), (0.125, 0.375)]  # anti-aliasing, in pixels


@dataclass(frozen=True)
class Options:
    view: str = "down-the-line"
    handedness: str = "right"
    size: tuple[int, int] = (540, 720)
    fps: int = 30
    slow_motion: float = 1.0
    seed: int = 0

    def __post_init__(self) -> None:
        if self.view not in VIEWS or self.handedness not in HANDEDNESS:
            raise ValueError(f"view must be one of {VIEWS}, and handedness one of {HANDEDNESS}")
        if any(length < 32 or length % 2 for length in self.size):
            raise ValueError("width and height must be even and at least 32")
        if self.fps < 1 or not 1 <= self.slow_motion <= 64 or self.seed < 0:
            raise ValueError("fps must be at least 1, slow motion from 1 to 64, and the seed at least 0")


class Clip:
    """The same options always give the same frames and labels."""

    def __init__(self, options: Options) -> None:
        self.options = options
        motion, outfit, lens, course = np.random.default_rng(options.seed).spawn(4)
        self.swing = Swing(motion)
        self.figure = Figure(outfit, self.swing.club_length)
        self.camera = self._place_camera(lens)
        self.scene = Scene(course, self.camera)
        self._step = 1 / (options.fps * options.slow_motion)
        self._exposure = min(1 / lens.uniform(220, 500), self._step)
        self.times = np.arange(-ADDRESS_SECONDS, self.swing.duration + FINISH_SECONDS, self._step)

    def _outline(self, camera: Camera, time: float) -> Array:
        parts = self.figure.body(self.swing.pose(time))
        return camera.project(np.concatenate([part.points.reshape(-1, 3) for part in parts]))[:, :2]

    def _place_camera(self, rng: np.random.Generator) -> Camera:
        face_on = self.options.view == "face-on"
        bearing = rng.uniform(-0.07, 0.07) - (0 if face_on else np.pi / 2)
        target = np.array([0, 1.0, 0 if face_on else 0.3])
        offset = rng.uniform(4, 5.5) * np.array([np.sin(bearing), 0, np.cos(bearing)])
        offset[1] = rng.uniform(0, 0.4)
        # A left-hander is a right-hander seen in a mirror.
        camera = Camera.aimed(target + offset, target, mirrored=self.options.handedness == "left")
        body = self._outline(camera, 0)
        club = [self.swing.pose(time).points["club"] for time in np.arange(0, self.swing.duration, 0.02)]
        everything = np.vstack([body, camera.project(np.array(club))[:, :2]])
        low, high, size = everything.min(axis=0), everything.max(axis=0), np.array(self.options.size)
        focal = min(GOLFER_SHARE * size[1] / np.ptp(body[:, 1]), *(0.92 * size / (high - low)))
        centre = tuple(size / 2 - focal * (low + high) / 2)
        return replace(camera, focal=focal, centre=centre, size=self.options.size)

    def _expose(self, time: float) -> Array:
        """Linear light gathered while the shutter is open, which is centred on `time`."""
        pose = self.swing.pose(time)
        backdrop = self.scene.shadowed_backdrop(self.figure.body(pose) + self.figure.club(pose))
        ends = [self.swing.pose(time + sign * self._exposure / 2).points["club"] for sign in (-1, 1)]
        streak = np.linalg.norm(np.diff(self.camera.project(np.array(ends))[:, :2], axis=0))
        # The club moves far faster than the body, so it is drawn several times for each drawing of the body.
        repeats = int(streak / (1.5 * len(JITTER))) + 1
        count = len(JITTER) * repeats
        moments = time + ((np.arange(count) + 0.5) / count - 0.5) * self._exposure
        total = np.zeros((backdrop.size // 3, 3), np.float32)
        for jitter, group in zip(JITTER, moments.reshape(-1, repeats), strict=True):
            camera = replace(self.camera, centre=tuple(np.add(self.camera.centre, jitter)))
            layer, depths = backdrop.reshape(-1, 3).copy(), np.full(len(total), np.inf, np.float32)
            body = self.figure.body(self.swing.pose(group.mean()))
            pixels, colours = rasterise(body, self.scene.shade(body, self_shadow=True), camera, depths)
            layer[pixels] = colours
            total += layer
            for moment in group:
                pose = self.swing.pose(moment)
                fast = self.figure.club(pose)
                if moment < self.swing.impact + 1:
                    fast.append(self.figure.ball(pose))
                pixels, colours = rasterise(fast, self.scene.shade(fast), camera, depths.copy())
                total[pixels] += (colours - layer[pixels]) / repeats
        return total.reshape(backdrop.shape) / len(JITTER)

    def frame(self, index: int) -> Array:
        """One frame as 8-bit RGB."""
        return self._develop(self._expose(self.times[index]), index)

    def frames(self) -> Iterator[Array]:
        """Every frame. The still ones at either end share their light and differ only in noise."""
        moments = np.clip(self.times, -self._exposure, self.swing.duration + self._exposure)
        for index, moment in enumerate(moments):
            if index == 0 or moment != moments[index - 1]:
                light = self._expose(moment)
            yield self._develop(light, index)

    def _develop(self, light: Array, index: int) -> Array:
        shown = 255 * cv2.pow(np.maximum(cv2.GaussianBlur(light, (0, 0), 0.45), 0), 1 / 2.2)
        rng = np.random.default_rng([self.options.seed, index])
        noise = 1.5 * rng.standard_normal((*light.shape[:2], 1), np.float32)
        return np.clip(shown + noise + 0.5, 0, 255).astype(np.uint8)

    def _points(self, time: float) -> dict[str, Any]:
        pose = self.swing.pose(time)
        seen = {name: self.camera.project(point) for name, point in pose.points.items()}
        body, (width, height) = self.figure.body(pose), self.camera.size
        depths = np.full(width * height, np.inf, np.float32)
        rasterise(body, [part.normals for part in body], self.camera, depths)

        def place(name: str) -> list[float]:
            return [round(float(value), 1) for value in seen[name][:2]]

        def sight(name: str, clearance: float) -> list[float] | str:
            x, y = np.rint(seen[name][:2]).astype(int)
            if not (0 <= x < width and 0 <= y < height):
                return "out"
            reach = round(0.025 * self.camera.focal / seen[name][2])
            around = depths.reshape(height, width)[
                max(y - reach, 0) : y + reach + 1, max(x - reach, 0) : x + reach + 1
            ]
            return "hidden" if around.max() < seen[name][2] - clearance else place(name)

        names = JOINTS
        if self.options.handedness == "left":
            names = [f"right{n[4:]}" if n.startswith("left") else n.replace("right", "left") for n in JOINTS]
        joints = {name: place(source) for name, source in zip(JOINTS, names, strict=True)}
        # The hands are part of the body, so only what lies well in front of them hides them.
        return {"club": sight("club", 0.0), "hands": sight("hands", 0.15), "joints": joints}

    def labels(self, name: str, split: str = "val") -> dict[str, Any]:
        """Labels in the corpus format. `finish` is null, as the clip ends before the pose is relaxed."""
        points = [self._points(time) for time in self.times]
        rows = self._outline(self.camera, 0)[:, 1]
        top, bottom = rows.min(), rows.max()
        joint_x = [x for x, _ in points[0]["joints"].values()]
        margin = 0.1 * (bottom - top)  # the corpus's boxes stand about this far outside the joints
        body = [min(joint_x) - margin, top, np.ptp(joint_x) + 2 * margin, bottom - top]
        events = {"address": int(np.flatnonzero(self.times <= 1e-9)[-1])}
        events |= {
            event: int(abs(self.times - time).argmin()) for event, time in self.swing.event_times().items()
        }
        return {
            "clip": name,
            "set": "clips",
            "split": split,
            "width": self.options.size[0],
            "height": self.options.size[1],
            "frames": len(self.times),
            "view": self.options.view,
            "handedness": self.options.handedness,
            "swing": "full",
            "golfer_height": round(float(bottom - top), 1),
            "body": [round(float(value), 1) for value in body],
            "events": events | {"finish": None},
            "points": {str(index): point for index, point in enumerate(points)},
        }
