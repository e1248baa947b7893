"""Each moment's features for phases and events: its figure, and the tracks on both sides of it."""

import numpy as np

from hogtrack.arrays import Bytes, Floats, Ints
from hogtrack.golfers.stage import CENTRE
from hogtrack.moments import Tracks
from hogtrack.swings import figure
from hogtrack.trees import new_table


def _both_ways(*steps: int) -> Ints:
    return np.array([*(-step for step in steps), *steps])[:, None]


_MOMENTS_AWAY = _both_ways(1, 2, 3, 4, 6, 9, 14, 24, 48)
_TRAVEL_AWAY = _both_ways(1, 2, 4, 8, 14, 24, 40, 60)  # cells along the hands' path: the same at any speed
_STRING = 0.6  # cells
_SAMPLED = len(_MOMENTS_AWAY) + len(_TRAVEL_AWAY)
_ACROSS_FEATURES, _OTHER_FEATURES = 3 + 5 * _SAMPLED, 9 + 8 * _SAMPLED
FEATURES = figure.SIZE + _ACROSS_FEATURES + _OTHER_FEATURES
_ACROSS = slice(figure.SIZE, figure.SIZE + _ACROSS_FEATURES)


def _soft(values: Floats) -> Floats:
    """Fine steps near zero and coarse ones far from it, within a byte's range."""
    return np.copysign(np.sqrt(np.abs(values)), values) * 16


def _travel(track: Floats) -> Floats:
    """The distance along a track, as of a weight dragged on a short string: jitter does not add up."""
    dragged, total, totals = complex(track[0]), 0.0, []
    for point in track.tolist():
        if (pull := abs(point - dragged) - _STRING) > 0:
            dragged += (point - dragged) * pull / (pull + _STRING)
            total += pull
        totals.append(total)
    return np.array(totals)


class Context:
    """Tables with a column for each moment: as filmed (False), and mirrored (True) for a left-hander.

    Columns are blank until they are filled, so that a long swing can be taken a block at a time.
    """

    def __init__(self, tracks: Tracks) -> None:
        self._moments, self._times = tracks.moments, tracks.times
        hands, self._shaft = (track.astype(np.complex64) for track in tracks.unbroken)
        self._hands = hands - complex(*CENTRE)
        self._scores = np.nan_to_num(tracks.found[:, :, 2], nan=-8).astype(np.float32).T * 8
        self._pace = np.sqrt(tracks.paces)
        self._gaps = np.log(np.diff(tracks.times, prepend=tracks.times[0] - 1, append=tracks.end + 0.03))
        self._travel = _travel(self._hands)
        self.tables = {mirrored: new_table(FEATURES, len(hands)) for mirrored in (False, True)}

    def fill(self, block: slice) -> None:
        block = slice(*block.indices(len(self._times)))
        figures = np.ascontiguousarray(np.array([moment.figure for moment in self._moments[block]]).T)
        across, other = self._track_features(block)
        plain, mirrored = self.tables[False][:, block], self.tables[True][:, block]
        plain[: figure.SIZE], mirrored[: figure.SIZE] = figures, figures[figure.MIRRORED]
        plain[_ACROSS], mirrored[_ACROSS] = _as_bytes(across), _as_bytes(-across)
        plain[_ACROSS.stop :] = mirrored[_ACROSS.stop :] = _as_bytes(other)

    def _track_features(self, block: slice) -> tuple[Floats, Floats]:
        """The features that change sign in a mirror, and those that do not."""
        here = np.arange(block.start, block.stop)
        travelled = np.searchsorted(self._travel, self._travel[block] + _TRAVEL_AWAY)
        there = np.concatenate([here + _MOMENTS_AWAY, travelled]).clip(0, len(self._times) - 1)
        hands, shaft, pace = self._hands[block], self._shaft[block], self._pace[block]
        far_hands, shafts = self._hands[there], self._shaft[there]
        moved, swung, head = far_hands - hands, shafts - shaft, hands + shaft
        across = [
            *(2 * hands.real, 2 * shaft.real, 2 * head.real),
            *(_soft(moved.real), 2 * shafts.real, _soft(swung.real), _soft((moved + swung).real)),
            _soft(np.angle(shafts * shaft.conj()) * 18),
        ]
        other = [
            *(2 * hands.imag, 2 * shaft.imag, 2 * head.imag, 2 * abs(shaft)),
            *(self._scores[:, block], 4 * pace - 128, 20 * self._gaps[block], 20 * self._gaps[here + 1]),
            *(_soft(moved.imag), 2 * far_hands.imag, 2 * shafts.imag, _soft(swung.imag)),
            *(_soft(abs(moved + swung)), _soft(self._pace[there] - pace), self._scores[1][there]),
            _soft(np.abs(self._times[there] - self._times[block]) * 16),
        ]
        return np.vstack(across, dtype=np.float32), np.vstack(other, dtype=np.float32)


def _as_bytes(values: Floats) -> Bytes:
    return (values + 128.5).clip(0, 255).astype(np.uint8)


def context_tables(tracks: Tracks) -> dict[bool, Bytes]:
    """The tables of a Context, filled."""
    context = Context(tracks)
    context.fill(slice(None))
    return context.tables
