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


def context_tables(tracks: Tracks) -> dict[bool, Bytes]:
    """Tables with a column for each moment: as filmed (False), and mirrored (True) for a left-hander."""
    hands, shaft = (track.astype(np.complex64) for track in tracks.unbroken)
    hands -= complex(*CENTRE)
    count = len(hands)
    scores = np.nan_to_num(tracks.found[:, :, 2], nan=-8).astype(np.float32).T * 8
    pace = np.sqrt(tracks.paces)
    gaps = np.log(
        np.diff(tracks.times, prepend=tracks.times[0] - 1, append=tracks.moments[-1].ticks[-1].time + 0.03)
    )

    travel = _travel(hands)
    here = np.arange(count)
    there = np.concatenate([here + _MOMENTS_AWAY, np.searchsorted(travel, travel + _TRAVEL_AWAY)]).clip(
        0, count - 1
    )
    moved, shafts = hands[there] - hands, shaft[there]
    swung = shafts - shaft

    # Features that change sign in a mirror are kept apart from those that do not.
    across = np.vstack(
        [
            *(2 * hands.real, 2 * shaft.real, 2 * (hands + shaft).real),
            *(_soft(moved.real), 2 * shafts.real, _soft(swung.real), _soft((moved + swung).real)),
            _soft(np.angle(shafts * shaft.conj()) * 18),
        ]
    )
    other = np.vstack(
        [
            *(
                2 * hands.imag,
                2 * shaft.imag,
                2 * (hands + shaft).imag,
                2 * abs(shaft),
                scores,
                4 * pace - 128,
            ),
            *(20 * gaps[:-1], 20 * gaps[1:], _soft(moved.imag), 2 * hands.imag[there], 2 * shafts.imag),
            *(_soft(swung.imag), _soft(abs(moved + swung)), _soft(pace[there] - pace), scores[1][there]),
            _soft(np.abs(tracks.times[there] - tracks.times) * 16),
        ]
    )
    figures = np.stack([moment.figure for moment in tracks.moments]).T
    tables = {}
    for mirrored in (False, True):
        table = tables[mirrored] = new_table(FEATURES, count)
        table[: figure.SIZE, :count] = figures[figure.MIRRORED] if mirrored else figures
        table[figure.SIZE :, :count] = (np.vstack([-across if mirrored else across, other]) + 128.5).clip(
            0, 255
        )
    return tables
