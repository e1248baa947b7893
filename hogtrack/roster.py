"""Who is followed: golfers come and go with the detector's sparse looks at the picture."""

import math
from collections.abc import Callable, Iterable
from functools import partial

import numpy as np

from hogtrack.chores import Chore
from hogtrack.features.channels import Level
from hogtrack.follower import Follower
from hogtrack.golfers.bars import between_bars
from hogtrack.golfers.detector import Detection, Stance, levels, search
from hogtrack.golfers.stage import Stage
from hogtrack.model_files import Models
from hogtrack.options import Options
from hogtrack.picture import AnyPicture, Region
from hogtrack.swings.watch import SwingWatch
from hogtrack.trees import Window

MOST_GOLFERS = 2
_LEAST_SCORE, _SURE_SCORE = -1.5, 4.0
_SIZE_BONUS = 3.0  # log odds for twice the height: the subject of a video is large in it
_RIVALRY = 2.5  # how far behind the most prominent golfer another may be, and be followed
_SAME_PLACE, _SAME_SIZE = 0.3, 0.5  # in heights, and as a log ratio
_OVERLAP = 0.5  # heights; so near a golfer, a lesser figure is mostly the arms or the club
_DRIFT, _ZOOM = 0.06, 0.08  # heights and a log ratio, for when a stage is moved to catch up
_SMALLEST_RIVAL, _FULL_LOOK_EVERY = 0.6, 6
_WHILE_EMPTY, _PATIENCE = 0.2, (0.5, 0.5, 0.5, 1.0, 1.0, 1.5)  # seconds between looks
_OTHER_BARS = 0.02  # of the picture's height
_REMEMBERED = 5
_MOST_MISSES = 3


class Golfer:
    """A followed golfer."""

    def __init__(self, follower: Follower, watch: SwingWatch, prominence: float, score: float) -> None:
        self.follower, self.watch = follower, watch
        self.prominence, self.misses, self._best_score = prominence, 0, score
        self._quiet_looks = 0
        self._offsets = np.zeros((1, 3))  # of recent detections from the stage

    @property
    def stance(self) -> Stance:
        return self.follower.stage.placement.stance

    @property
    def standing(self) -> float:
        """The prominence, less for each detection missed in a row."""
        return self.prominence - 2 * self.misses

    @property
    def patience(self) -> float:
        """The seconds until the next look: more, the longer that looks have left the stage where it is."""
        return _PATIENCE[min(self._quiet_looks, len(_PATIENCE) - 1) if not self.misses else 0]

    def eclipses(self, stance: Stance, prominence: float) -> bool:
        """Whether a lesser figure is not worth following: it overlaps this golfer, or this one swings."""
        near = self.stance.distance(stance) < _OVERLAP
        return prominence < self.standing and (near or self.watch.is_swinging)

    def confirm(self, found: Detection, prominence: float, stood: Stance) -> None:
        """Take in a detection made with the stage at `stood`. Move the stage once most agree it is off."""
        self.prominence, self.misses = self.prominence + 0.4 * (prominence - self.prominence), 0
        self._quiet_looks += 1
        self._best_score = max(self._best_score, found.score)
        # A faint detection is often part of the body.
        if found.score < min(_SURE_SCORE, self._best_score - 1):
            return
        (x, y, height), stance = stood, found.stance
        offset = (stance.x - x) / height, (stance.y - y) / height, math.log(stance.height / height)
        self._offsets = np.vstack([self._offsets[1 - _REMEMBERED :], offset])
        dx, dy, growth = usual = np.median(self._offsets, axis=0).tolist()
        # Moving the stage puts a jump in the tracks, so a swing in progress is given more slack.
        if max(math.hypot(dx, dy) / _DRIFT, abs(growth) / _ZOOM) > (3 if self.watch.is_swinging else 1):
            self.follower.stage.move_to(self.stance.nudged(dx, dy, growth))
            self._offsets -= usual
            self._quiet_looks = 0


def _is_same(here: Stance, there: Stance) -> bool:
    return here.distance(there) < _SAME_PLACE and abs(math.log(there.height / here.height)) < _SAME_SIZE


class Roster:
    """The golfers who are followed, the most prominent first."""

    def __init__(self, models: Models, options: Options, keeps_pictures: bool) -> None:
        self.golfers: list[Golfer] = []
        self._models, self._options, self._looks = models, options, 0
        self._keeps_pictures = keeps_pictures
        self._scene = Region(0, 0, 0, 0)

    @property
    def patience(self) -> float:
        """The seconds from one look to the next."""
        return min((golfer.patience for golfer in self.golfers), default=_WHILE_EMPTY)

    def is_cut(self, picture: AnyPicture) -> bool:
        """Whether the black bars have gone or changed, so that the stages would hide part of the scene."""
        has_bars = self._scene.x or self._scene.y
        if not has_bars or any(golfer.watch.is_swinging for golfer in self.golfers):
            return False
        return bool(
            np.abs(np.subtract(between_bars(picture), self._scene)).max() > _OTHER_BARS * picture.height
        )

    def look(self, picture: AnyPicture) -> Chore[list[Golfer]]:
        """Bring the roster up to date with a picture, which is not kept. The chore gives those who left."""
        if not self.golfers:
            self._scene = between_bars(picture)
        scales, stood = levels(picture, self._least_height()), {each: each.stance for each in self.golfers}
        stage_at = partial(Stage, pixel_aspect=picture.pixel_aspect, scene=self._scene)
        return self._update(scales, stood, picture.height, stage_at)

    def _update(
        self,
        scales: Iterable[tuple[Level, Window]],
        stood: dict[Golfer, Stance],
        height: int,
        stage_at: Callable[[Stance], Stage],
    ) -> Chore[list[Golfer]]:
        yield
        detections = yield from search(scales, self._models["golfer"][0])
        ranked = sorted(((self._prominence(found, height), found) for found in detections), reverse=True)
        for golfer in self.golfers:
            golfer.misses += 1
            for prominence, found in ranked:
                if _is_same(stood[golfer], found.stance):
                    golfer.confirm(found, prominence, stood[golfer])
                    break
        left = [g for g in self.golfers if g.misses >= _MOST_MISSES * (4 if g.watch.is_swinging else 1)]
        staying = [golfer for golfer in self.golfers if golfer not in left]

        for prominence, found in ranked:
            standings = sorted((golfer.standing for golfer in staying), reverse=True)
            if standings and prominence < max([standings[0] - _RIVALRY, *standings[MOST_GOLFERS - 1 :]]):
                break
            if found.score >= _LEAST_SCORE and not any(
                _is_same(stood.get(golfer, golfer.stance), found.stance)
                or golfer.eclipses(found.stance, prominence)
                for golfer in staying
            ):
                follower = Follower(stage_at(found.stance), self._models, self._keeps_pictures)
                watch = SwingWatch(follower.moments, self._models, self._options)
                staying.append(Golfer(follower, watch, prominence, found.score))

        # Nobody is dropped in mid-swing for a better-looking bystander.
        staying.sort(key=lambda golfer: (golfer.watch.is_swinging, golfer.standing), reverse=True)
        self.golfers = [
            golfer
            for golfer in staying[: 1 if self._options.golfer else MOST_GOLFERS]
            if golfer.watch.is_swinging or golfer.prominence > staying[0].prominence - 1.5 * _RIVALRY
        ]
        return left + [golfer for golfer in staying if golfer not in self.golfers]

    def _least_height(self) -> float:
        """While a golfer is followed, far smaller figures are seldom looked for."""
        self._looks += 1
        if not self.golfers or (
            self._looks % _FULL_LOOK_EVERY == 0 and not self.golfers[0].watch.is_swinging
        ):
            return 0
        return min(0 if golfer.misses else _SMALLEST_RIVAL * golfer.stance.height for golfer in self.golfers)

    def _prominence(self, found: Detection, picture_height: int) -> float:
        x, y, height = found.stance
        prominence = found.score + _SIZE_BONUS * math.log2(height / picture_height)
        if chosen := self._options.golfer:
            outside = max(abs(x - chosen[0]) / height - 0.15, abs(y - chosen[1]) / height - 0.5, 0)
            prominence -= 60 * outside
        return prominence
