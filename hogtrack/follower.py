"""Follows one golfer from frame to frame, and keeps the moments that may belong to a swing."""

from typing import NamedTuple

import numpy as np

from hogtrack.arrays import Bytes, Floats
from hogtrack.golfers.stage import Shot, Stage
from hogtrack.labels import Fix, Mark
from hogtrack.model_files import Models
from hogtrack.moments import Moment, Tick
from hogtrack.picture import AnyPicture, Picture
from hogtrack.pose.cascade import body_planes
from hogtrack.swings.figure import describe_figure
from hogtrack.tracking.candidates import (
    Candidates,
    check_arms,
    find_hands,
    find_heads,
    score_clubs,
    within_reach,
)
from hogtrack.tracking.evidence import Evidence
from hogtrack.tracking.path import Path
from hogtrack.trees import Window

_COASTS_IN_DOUBT, _COASTS_WHEN_SURE = 1, 3  # pictures in a row
_CERTAIN = 100.0  # the log odds of a point that the user gave


class Instant(NamedTuple):
    """One frame of the stream."""

    picture: AnyPicture
    frame: int
    time: float
    elapsed: float  # since the frame before
    fix: Fix | None = None


class Searched(NamedTuple):
    """Where the last shot was searched for hands and for heads, and the heads that were found."""

    windows: tuple[Window, Window]
    heads: Floats


class Follower:
    """Turns frames into moments: the stage, its evidence, the candidates, and a step of the path."""

    def __init__(self, stage: Stage, models: Models, keeps_pictures: bool = False) -> None:
        self.stage = stage
        self.evidence = Evidence()
        self.moments: list[Moment] = []
        self.searched: Searched | None = None
        self._path = Path()
        self._searched_against: Bytes | None = None  # the reference for motion in the last search
        self._coasted = 0
        self._models, self._keeps_pictures = models, keeps_pictures

    def watch(self, instant: Instant) -> None:
        shot = self.stage.shoot(instant.picture, even_if_repeated=instant.fix is not None)
        tick = Tick(instant.frame, instant.time, self.stage.placement)
        if not shot:
            if not self.stage.was_cut:
                self.moments[-1].ticks.append(tick)
            return
        coasts = self._may_coast(shot) and not instant.fix
        if coasts:
            last = self.moments[-1]
            candidates, figure, body = last.step.candidates, last.figure, last.body
            self._coasted += 1
        else:
            self.evidence.update(shot)
            candidates, figure = self._candidates(shot, instant), describe_figure(self.evidence.planes)
            body = body_planes(self.evidence.planes) if shot.is_reference else self.moments[-1].body
            self._searched_against, self._coasted = None if instant.fix else shot.earlier[0], 0
        step = self._path.advance(instant.elapsed, shot.changed, shot.visible, candidates)
        picture = Picture(shot.luma, *shot.chroma) if self._keeps_pictures else None
        steady = self.stage.is_steady
        self.moments.append(
            Moment([tick], shot.visible, steady, coasts, shot.changed, step, figure, body, picture)
        )

    def _may_coast(self, shot: Shot) -> bool:
        """Whether so little has moved, as in slow motion or a wait, that the last search will do."""
        same_stride = not shot.is_reference and shot.earlier[0] is self._searched_against
        return same_stride and self._coasted < (_COASTS_WHEN_SURE if self._path.is_sure else _COASTS_IN_DOUBT)

    def _candidates(self, shot: Shot, instant: Instant) -> Candidates:
        fix, models = instant.fix or Fix(), self._models
        for_hands, for_head = self._path.searches(instant.elapsed, shot.changed)
        if fix.hands:
            hands = _given(fix.hands, shot)
        else:
            found = find_hands(self.evidence, models["hands"][0], *for_hands)
            hands = check_arms(self.evidence, models["arms"][0], found)
        if fix.club:
            given = _given(fix.club, shot)
            clubs = np.array([(*club, row) for club in given for row in range(len(hands))], np.float32)
            return Candidates(hands, clubs.reshape(-1, 4))
        head_window = within_reach(for_head.window, hands)
        heads = find_heads(self.evidence, models["head"][0], head_window, for_head.contenders)
        self.searched = Searched((for_hands.window, head_window), heads)
        return Candidates(hands, score_clubs(self.evidence, models["club"][0], hands, heads))


def _given(mark: Mark, shot: Shot) -> Floats:
    """The only candidate, or none for a point that is out or hidden."""
    if isinstance(mark, str):
        return np.empty((0, 3), np.float32)
    return np.array([(*shot.placement.to_cells(np.array(mark)), _CERTAIN)], np.float32)
