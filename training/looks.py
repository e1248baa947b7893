"""Changes to how a take looks: other light, and other scenery."""

from functools import cache
from pathlib import Path

import cv2
import numpy as np

from hogtrack.arrays import Bytes, Floats
from hogtrack.picture import Picture, Region
from hogtrack.result import JOINTS
from training.clip import read_still

_NOISE_SIDE = 1400


@cache
def _noise() -> Bytes:
    return np.random.default_rng(0).normal(128, 24, (_NOISE_SIDE + 128,) * 2).clip(0, 255).astype(np.uint8)


class Lighting:
    """Exposure, colour, focus and grain."""

    def __init__(self, rng: np.random.Generator) -> None:
        self._rng, levels = rng, np.arange(256) / 255
        contrast = rng.uniform(0.4, 1) if rng.random() < 0.4 else 1
        luma = rng.uniform(0, 1 - contrast) * 0.7 + contrast * levels ** np.exp(rng.normal(0, 0.25))
        if rng.random() < 0.1:  # a negative stands in for night, and for other skin, gloves and clothes
            luma = 1 - luma
        colour = 0 if rng.random() < 0.06 else contrast * rng.uniform(0.6, 1.5)
        tints = [0.5 + rng.normal(0, 0.02 * colour) + colour * (levels - 0.5) for _ in "uv"]
        self._tables = [np.rint(255 * table).clip(0, 255).astype(np.uint8) for table in (luma, *tints)]
        self._skin = rng.uniform(0.25, 0.7) if rng.random() < 0.3 else 1
        self._blur = rng.uniform(0.5, 1.1) if rng.random() < 0.2 else 0
        self._grain = rng.uniform(0.03, 0.2) if rng.random() < 0.3 else 0

    def light(self, planes: list[np.ndarray]) -> Picture:
        if self._skin != 1:
            planes = self._with_other_skin(*planes)
        y, u, v = (cv2.LUT(plane, table) for plane, table in zip(planes, self._tables, strict=True))
        if self._blur:
            y = cv2.GaussianBlur(y, (5, 5), self._blur)
        if self._grain and max(y.shape) <= _NOISE_SIDE:
            top, left = self._rng.integers(128, size=2)
            grain = _noise()[top : top + y.shape[0], left : left + y.shape[1]]
            y = cv2.addWeighted(y, 1, grain, self._grain, -128 * self._grain)
        return Picture(np.asarray(y, np.uint8), np.asarray(u, np.uint8), np.asarray(v, np.uint8))

    def _with_other_skin(self, y: np.ndarray, u: np.ndarray, v: np.ndarray) -> list[np.ndarray]:
        """Darkens whatever is warm in colour, since few of the corpus's golfers have dark skin."""
        warm = cv2.addWeighted(v, 12, u, -5, -7 * 128 - 24)
        gain = cv2.convertScaleAbs(warm, alpha=(self._skin - 1) * 128 / 255, beta=128)
        full = cv2.resize(gain, y.shape[::-1])
        colours = (
            cv2.addWeighted(
                cv2.multiply(c, gain, scale=1 / 128, dtype=cv2.CV_16S), 1, gain, -1, 128, dtype=cv2.CV_8U
            )
            for c in (u, v)
        )
        return [cv2.multiply(y, full, scale=1 / 128), *colours]


# Joint to joint, with a generous thickness in heights.
_OUTLINE = [
    (JOINTS.index(a.format(side)), JOINTS.index(b.format(side)), thickness)
    for side in ("left", "right")
    for a, b, thickness in (
        ("head", "{}_shoulder", 0.21),
        ("{}_shoulder", "{}_elbow", 0.12),
        ("{}_elbow", "{}_wrist", 0.14),
        ("{}_shoulder", "{}_hip", 0.22),
        ("{}_hip", "{}_knee", 0.17),
        ("{}_knee", "{}_ankle", 0.15),
    )
]


class Backdrop:
    """A room or a house blended in about the golfer, since the corpus is nearly all grass and sky."""

    def __init__(self, path: Path, like: Picture, joints: Floats, height: float, strength: float) -> None:
        still = read_still(path)
        whole = Region(0, 0, still.width, still.height)
        self._planes = [still.luma(whole, (like.height, like.width)), *still.chroma(whole, like.u.shape[:2])]
        self._posed = np.flatnonzero(~np.isnan(joints).any(axis=(1, 2)))
        self._joints, self._height, self._strength = joints, height, strength

    def behind(self, planes: list[np.ndarray], frame: int) -> list[np.ndarray]:
        if not len(self._posed):
            return planes
        joints = (
            np.rint(self._joints[self._posed[np.abs(self._posed - frame).argmin()]] / 2).astype(int).tolist()
        )
        share = np.full(planes[1].shape, self._strength, np.float32)
        for a, b, thickness in _OUTLINE:
            cv2.line(share, joints[a], joints[b], 0, round(thickness * self._height / 2))
        soft = cv2.blur(share, (max(round(self._height / 50), 1),) * 2)
        shares = (cv2.resize(soft, planes[0].shape[::-1]), soft, soft)
        return [
            cv2.blendLinear(other, plane, part, 1 - part)
            for other, plane, part in zip(self._planes, planes, shares, strict=True)
        ]
