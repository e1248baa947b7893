"""The course behind the golfer, and the daylight on both."""

import cv2
import numpy as np

from .geometry import Array, Camera, Y, unit
from .surface import Surface, linear

SHADOW_CELL, SHADOW_CELLS = 0.02, 256  # the sun's depth map: metres a cell, and cells a side


def _noise(rng: np.random.Generator, size: tuple[int, int], grain_x: float, grain_y: float) -> Array:
    shape = (int(size[1] / grain_y) + 2, int(size[0] / grain_x) + 2)
    return cv2.resize(rng.standard_normal(shape, np.float32), size, interpolation=cv2.INTER_CUBIC)


class Scene:
    """A still backdrop in linear RGB, and a sun that lights surfaces and casts their shadows."""

    def __init__(self, rng: np.random.Generator, camera: Camera) -> None:
        self.camera = camera
        bearing = np.arctan2(camera.position[0], camera.position[2]) + rng.choice([-1, 1]) * rng.uniform(
            0.5, 1.3
        )
        self.sun = unit(np.array([np.sin(bearing), rng.uniform(0.9, 1.6), np.cos(bearing)]))
        self.sunshine = rng.uniform(0.45, 0.8)
        rays = unit(camera.rays())
        horizon = int(np.abs(rays[:, camera.size[0] // 2, 1]).argmin())
        ground = (rays[..., 1:2] < -0.012) * 1.0
        picture = ground * self._grass(rng, rays) + (1 - ground) * self._sky(rng, rays)
        self.backdrop = picture.astype(np.float32)
        for distance, haze in (95, 0.1), (55, 0.015):
            self._plant_trees(rng, horizon, distance, haze)
        self.backdrop = cv2.GaussianBlur(self.backdrop, (0, 0), 0.7)

    def _sky(self, rng: np.random.Generator, rays: Array) -> Array:
        size = self.camera.size
        clouds = sum(_noise(rng, size, size[1] / n, size[1] / n / 3) / n for n in (3, 7, 16, 40))
        white = np.clip(0.9 - 2.4 * rays[..., 1] + 0.7 * clouds, 0, 1)[..., None]
        return white * linear((226, 231, 238)) + (1 - white) * linear((138, 176, 224))

    def _grass(self, rng: np.random.Generator, rays: Array) -> Array:
        reach = self.camera.position[1] / np.maximum(-rays[..., 1], 0.005)
        spot = (self.camera.position + reach[..., None] * rays).astype(np.float32)
        tile = _noise(rng, (256, 256), 4, 4)

        def mottle(metres: float) -> Array:
            u, v = (spot[..., axis] * (4 / metres) % 512 for axis in (0, 2))
            # Detail finer than a pixel would only alias.
            sharpness = np.minimum(metres * self.camera.focal / reach**2, 1)
            return cv2.remap(tile, u, v, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REFLECT) * sharpness

        heading = rng.uniform(0, np.pi)
        stripes = np.tanh(4 * np.sin(1.3 * (spot[..., 0] * np.cos(heading) + spot[..., 2] * np.sin(heading))))
        blades = _noise(rng, self.camera.size, 1.5, 2.5) * np.minimum(4 / reach, 1)
        light = 1 + 0.06 * (stripes + mottle(0.04) + mottle(0.15) + mottle(6)) + 0.13 * blades
        dry = np.clip(0.2 + 0.09 * (mottle(0.3) + mottle(1.7)) + reach / 160, 0, 1)[..., None]
        green = linear(rng.uniform((84, 118, 48), (108, 136, 66)))
        return light[..., None] * (green + dry * (linear((152, 156, 92)) - green))

    def _plant_trees(self, rng: np.random.Generator, horizon: int, distance: float, haze: float) -> None:
        """A row of trees, each a trunk under boughs of leaf dabs that are lighter on top."""
        metre = self.camera.focal / distance
        base = horizon + self.camera.position[1] * metre
        width = self.camera.size[0]
        dabs = min(70, int(metre**2) + 3)  # a bough only a few pixels wide needs few

        def dab(centre: Array, radius: float, colour: Array) -> None:
            tint = (colour + haze * (linear((190, 205, 222)) - colour)).tolist()
            cv2.circle(self.backdrop, (int(centre[0]), int(centre[1])), round(radius * metre), tint, -1)

        for x in np.arange(0, width + metre, 0.15 * metre):  # undergrowth
            for rise in rng.uniform(0.2, 2.2, 8):
                shade = rng.uniform(0.3, 0.6 + 0.3 * rise)
                dab(np.array([x, base - rise * metre]), 0.25, shade * linear((54, 74, 42)))
        for x in rng.uniform(-0.1 * width, 1.1 * width, int(width / metre / 1.7) + 2):
            height = rng.choice([rng.uniform(2, 4), rng.uniform(6, 13)]) * metre
            leaves = linear(rng.uniform((58, 80, 42), (76, 92, 54)))
            for y in np.arange(base - 0.4 * height, base, 0.1 * metre):
                dab(np.array([x, y]), 0.16, linear((54, 46, 38)))
            for bough in rng.uniform(-1, 1, (26, 2)):
                spread = 0.36 * np.sqrt(1.1 - bough[1] ** 2)
                centre = np.array([x + bough[0] * spread * height, base - (0.52 + 0.42 * bough[1]) * height])
                dab(centre, 0.06 * height / metre, 0.35 * leaves)
                for offset in rng.normal(size=(dabs, 2)).clip(-2, 2):
                    light = np.exp(0.3 * bough[1] - 0.42 * offset[1] + rng.normal(0, 0.25))
                    dab(
                        centre + offset * (0.06 * height, 0.045 * height),
                        rng.uniform(0.06, 0.2),
                        light * leaves,
                    )

    def shade(self, surfaces: list[Surface], *, self_shadow: bool = False) -> list[Array]:
        """The lit colour of every vertex."""
        sunlit = self._sunlit(surfaces) if self_shadow else [1.0] * len(surfaces)
        halfway = unit(self.sun - self.camera.axes[2])
        colours = []
        for surface, lit in zip(surfaces, sunlit, strict=True):
            direct = (lit * np.maximum(surface.normals @ self.sun, 0) * self.sunshine)[..., None]
            upward = 0.5 + 0.5 * surface.normals[..., 1:2]
            ambient = upward * (0.56, 0.6, 0.68) + (1 - upward) * (0.17, 0.19, 0.11)
            glint = surface.gloss * np.maximum(surface.normals @ halfway, 0)[..., None] ** 24
            colours.append((surface.colour + 0.006) * (ambient + direct * (1.2, 1.13, 1.0)) + glint * direct)
        return colours

    def _sunlit(self, surfaces: list[Surface]) -> list[Array]:
        """For each vertex, how clear its line to the sun is, from 0 to 1."""
        axes = Camera.aimed(self.sun, np.zeros(3)).axes
        seen = [(surface.points + 0.015 * surface.normals - Y) @ axes.T for surface in surfaces]
        cells = [(part[..., :2] / SHADOW_CELL + SHADOW_CELLS / 2).astype(np.float32) for part in seen]
        nearest = np.full((SHADOW_CELLS, SHADOW_CELLS), 2, np.float32)
        for part, cell in zip(seen, cells, strict=True):
            np.minimum.at(nearest, (cell[..., 1].astype(int), cell[..., 0].astype(int)), part[..., 2])
        sunlit = []
        for part, cell in zip(seen, cells, strict=True):
            behind = part[..., 2] - nearest[cell[..., 1].astype(int), cell[..., 0].astype(int)]
            sunlit.append(cv2.blur(np.clip(2 - behind / 0.06, 0, 1), (3, 3)))
        return sunlit

    def shadowed_backdrop(self, surfaces: list[Surface]) -> Array:
        """The backdrop with the surfaces' shadow from the sun, and a soft one from the sky."""
        picture = self.backdrop.copy()
        metre = self.camera.focal / np.linalg.norm(self.camera.position)
        for light, softness, depth in (self.sun, 0.009, 0.2 + 0.6 * self.sunshine), (Y, 0.045, 0.25):
            mask = np.zeros(picture.shape[:2], np.uint8)
            for surface in surfaces:
                fallen = surface.points - surface.points[..., 1:2] / light[1] * light
                rings = np.rint(16 * self.camera.project(fallen)[..., :2]).astype(np.int32)
                for start in range(0, len(rings) - 1, 5):
                    outline = cv2.convexHull(rings[start : start + 6].reshape(-1, 2))
                    cv2.fillConvexPoly(mask, outline, 255, shift=4)
            shadow = cv2.GaussianBlur(mask, (0, 0), softness * metre).astype(np.float32)
            picture *= (1 - depth / 255 * shadow)[..., None].astype(np.float32)
        return picture
