"""The golfer's body, clothes and club as surfaces around a skeleton."""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from .geometry import Array, X, Y, Z, cross, unit
from .motion import BALL_RADIUS, SIDES, Pose
from .surface import Surface, linear, tube

SHIRTS = [(52, 92, 165), (228, 228, 232), (178, 44, 48), (36, 38, 48), (128, 168, 208), (222, 136, 150)]
TROUSERS = [(40, 46, 68), (34, 34, 38), (122, 124, 130), (178, 164, 138), (216, 214, 210)]
SKINS = [(214, 162, 134), (196, 140, 108), (164, 112, 82), (112, 76, 58)]
HAIRS = [(38, 30, 26), (78, 56, 40), (128, 104, 76)]
WHITE, BLACK, STEEL = linear((236, 236, 234)), linear((30, 30, 33)), linear((170, 172, 178))


def _between(start: Array, end: Array, *shares: float) -> list[Array]:
    return [start + share * (end - start) for share in shares]


def _ellipsoid(centre: Array, axes: Array, radii: ArrayLike, colour: Array, gloss: float = 0.0) -> Surface:
    wide, long, deep = np.asarray(radii)
    angles = np.linspace(0, np.pi, 5)[:, None]
    centres = centre - np.cos(angles) * long * axes[1]
    return tube(centres, axes[0], np.sin(angles) * (wide, deep), colour, gloss=gloss, steps=13)


class Figure:
    """One golfer's build, outfit and club."""

    def __init__(self, rng: np.random.Generator, club_length: float) -> None:
        def pick(colours: list[tuple[int, int, int]]) -> Array:
            return linear(rng.choice(colours) * rng.uniform(0.95, 1.05, 3))

        self.shirt, self.trousers, self.skin, self.hair = map(pick, (SHIRTS, TROUSERS, SKINS, HAIRS))
        self.cap, self.shoes, self.belt = (
            WHITE if rng.random() < odds else BLACK for odds in (0.6, 0.7, 0.3)
        )
        self.girth = rng.uniform(0.94, 1.12)
        self.has_wood = club_length > 0.95

    def body(self, pose: Pose) -> list[Surface]:
        limbs = [part for side in SIDES for part in (*self._arm(pose, side), *self._leg(pose, side))]
        return [*self._torso(pose), *self._head(pose), *limbs]

    def _torso(self, pose: Pose) -> list[Surface]:
        pelvis, chest = pose.points["pelvis"], pose.points["chest"]
        hips, shoulders = pose.axes["pelvis"], pose.axes["chest"]

        def section(rows: list[tuple[float, ...]], colour: Array, creases: float) -> Surface:
            """Each row is a share of the spine, an offset to the front, a half width and a half depth."""
            table = np.array(rows)
            twist = np.clip(table[:, :1] * 1.4 - 0.15, 0, 1)
            side, front = (unit(hips[axis] + twist * (shoulders[axis] - hips[axis])) for axis in (0, 2))
            centres = pelvis + table[:, :1] * (chest - pelvis) + table[:, 1:2] * front
            return tube(centres, side, table[:, 2:] * self.girth, colour, creases=creases, steps=41)

        seat = [(-0.26, 0, 0.02, 0.02), (-0.15, 0, 0.12, 0.078), (0, -0.008, 0.17, 0.112)]
        seat += [(0.13, -0.01, 0.164, 0.116), (0.24, 0, 0.15, 0.106)]
        shirt = [(0.24, 0, 0.142, 0.1), (0.32, 0, 0.156, 0.114), (0.5, -0.005, 0.158, 0.118)]
        shirt += [(0.7, -0.012, 0.172, 0.126), (0.88, -0.018, 0.182, 0.122), (1.01, -0.018, 0.178, 0.094)]
        shirt += [(1.09, -0.012, 0.115, 0.068), (1.15, -0.005, 0.045, 0.045)]
        trousers = section(seat, self.trousers, 0.001)
        # Lit as if upright, the seat runs into the legs without a seam.
        upright = unit(trousers.normals - 0.85 * np.minimum(trousers.normals[..., 1:2], 0) * Y)
        return [
            replace(trousers, normals=upright),
            section([(0.18, -0.004, 0.162, 0.118), (0.255, 0, 0.155, 0.112)], self.belt, 0),
            section(shirt, self.shirt, 0.003),
            section([(1.1, 0, 0.082, 0.078), (1.2, 0.004, 0.062, 0.064)], self.shirt * 0.85, 0),
        ]

    def _head(self, pose: Pose) -> list[Surface]:
        centre, axes = pose.points["head"], pose.axes["head"]

        def stack(rows: list[tuple[float, ...]], colour: Array) -> Surface:
            """Each row is a height, an offset to the front, a half width and a half depth."""
            table = np.array(rows)
            return tube(centre + table[:, :2] @ axes[1:], axes[0], table[:, 2:], colour, steps=41)

        jaw = [(-0.118, 0.03, 0.005, 0.005), (-0.1, 0.022, 0.043, 0.055), (-0.055, 0.008, 0.066, 0.084)]
        skull = stack([*jaw, (0, 0, 0.075, 0.095), (0.05, 0, 0.074, 0.094)], self.skin)
        left, up, front = np.moveaxis((skull.points - centre) @ axes.T, 2, 0)[..., None]
        hair = np.clip((up + 0.005 - 0.8 * front) / 0.012, 0, 1) * (front < 0.04)
        eyes = np.exp(-(((abs(left) - 0.032) / 0.02) ** 2) - ((up - 0.006) / 0.011) ** 2)
        mouth = np.exp(-((left / 0.025) ** 2) - ((up + 0.066) / 0.007) ** 2)
        dark = np.maximum(hair, (0.85 * eyes + 0.6 * mouth) * (front > 0))
        crown = [(0.026, 0, 0.082, 0.103), (0.065, 0, 0.079, 0.099), (0.1, 0, 0.06, 0.078)]
        neck = _between(pose.points["chest"], centre - 0.025 * axes[2], 0, 0.5, 0.9)
        small = [  # peak, nose and ears
            ((0, 0.034, 0.1), (0.074, 0.009, 0.078), self.cap),
            ((0, -0.025, 0.095), (0.015, 0.027, 0.02), self.skin),
            *(((sign * 0.076, -0.012, -0.005), (0.008, 0.028, 0.016), self.skin) for sign in (1, -1)),
        ]
        return [
            replace(skull, colour=self.skin + dark * (self.hair - self.skin)),
            stack([*crown, (0.12, 0, 0.002, 0.002)], self.cap),
            tube(neck, axes[0], [0.062, 0.054, 0.055], self.skin * 0.9),
            *(_ellipsoid(centre + np.array(at) @ axes, axes, radii, colour) for at, radii, colour in small),
        ]

    def _arm(self, pose: Pose, side: str) -> list[Surface]:
        shoulder, elbow, wrist = (pose.points[f"{side}_{name}"] for name in ("shoulder", "elbow", "wrist"))
        hinge = unit(cross(elbow - shoulder, wrist - elbow))
        bones = _between(shoulder, elbow, 0.3, 0.6, 0.87) + _between(elbow, wrist, 0.04, 0.28, 0.65, 1.02)
        flesh = np.array([0.044, 0.046, 0.04, 0.039, 0.043, 0.033, 0.025]) * self.girth
        sleeve = np.array([0.004, 0.04, 0.058, 0.058, 0.053]) * self.girth
        seams = _between(shoulder, elbow, -0.17, -0.1, 0.1, 0.35, 0.62)
        grip = pose.points["hands"] + SIDES[side] * 0.04 * pose.axes["club"][1]
        hand = WHITE if side == "left" else self.skin
        return [
            tube(bones, hinge, flesh, self.skin, gloss=0.06),
            tube(seams, hinge, sleeve, self.shirt, creases=0.0015),
            tube(_between(wrist, grip, -0.1, 0.5, 1), hinge, [0.026, 0.033, 0.03], hand),
            _ellipsoid(grip, pose.axes["club"], (0.036, 0.056, 0.04), hand),
        ]

    def _leg(self, pose: Pose, side: str) -> list[Surface]:
        hip, knee, ankle = (pose.points[f"{side}_{name}"] for name in ("hip", "knee", "ankle"))
        foot = pose.axes[f"{side}_foot"]
        bones = _between(hip, knee, -0.17, 0.05, 0.35, 0.7, 0.97) + _between(
            knee, ankle, 0.3, 0.65, 0.85, 1.01
        )
        cloth = np.array([0.07, 0.094, 0.092, 0.076, 0.065, 0.065, 0.055, 0.052, 0.053]) * self.girth
        # Height, offset to the front, half width and half height, from heel to toe.
        last = [(-0.042, -0.075, 0.004, 0.01), (-0.038, -0.055, 0.037, 0.045), (-0.032, 0.02, 0.044, 0.053)]
        last += [(-0.048, 0.1, 0.052, 0.037), (-0.058, 0.175, 0.04, 0.026), (-0.06, 0.21, 0.004, 0.005)]
        table = np.array(last)
        shoe = tube(ankle + table[:, :2] @ foot[1:], foot[0], table[:, 2:], self.shoes, gloss=0.1)
        sole = ((shoe.points - ankle) @ foot[1] < -0.073)[..., None]
        return [
            tube(
                bones, cross(knee - hip, ankle - knee) + 0.01 * foot[0], cloth, self.trousers, creases=0.0036
            ),
            replace(shoe, colour=np.where(sole, linear((78, 78, 76)), self.shoes)),
        ]

    def club(self, pose: Pose) -> list[Surface]:
        hands, head, axes = pose.points["hands"], pose.points["club"], pose.axes["club"]
        side, up, toe = axes
        # The head is set at its lie angle, so that its sole is flat on the ground at address.
        along = unit(0.77 * toe - 0.64 * up)
        head_axes = np.array([side, along, cross(side, along)])
        radii, metal = (
            ((0.047, 0.058, 0.029), BLACK) if self.has_wood else ((0.016, 0.052, 0.027), STEEL * 0.6)
        )
        hosel = head - 0.042 * along
        butt = hands + 0.11 * up
        return [
            tube(_between(butt, hosel, 0, 0.26), side, [0.013, 0.009], BLACK, steps=9),
            tube(_between(butt, hosel, 0.26, 1), side, [0.007, 0.0048], STEEL, gloss=0.7, steps=9),
            _ellipsoid(head, head_axes, radii, metal, gloss=0.7),
        ]

    def ball(self, pose: Pose) -> Surface:
        return _ellipsoid(pose.points["ball"], np.array([X, Y, Z]), [BALL_RADIUS] * 3, WHITE * 1.15)
