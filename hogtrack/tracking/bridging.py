"""Filling short gaps in a path along the swing's arc."""

import numpy as np

from hogtrack.arrays import Floats
from hogtrack.tracking.path import as_complex

_LONGEST_GAP = 3  # moments; or longer, where the point comes back near where it vanished
_NEAR = 14.0  # cells
_LONGEST_NEAR_GAP = 7
FAINT, _STRAY = 0.45, 10.0  # a score, and cells
_WIDE_TURN = np.pi / 2


def bridge(times: Floats, found: Floats, face_on: bool = False) -> tuple[Floats, Floats]:
    """Hands and club as complex numbers, with short gaps filled and NaN elsewhere.

    The club is filled in by its angle and length about the hands, since it swings about them. Only
    `face_on` is a wide turn sure to be one: from behind, the shaft may have passed through the line of sight.
    """
    hands, club = as_complex(found)
    for before, after in _gaps(hands):
        hands[before + 1 : after] = _curve(times, hands, before, after)
    shaft = club - hands
    for before, after in _gaps(shaft):
        shaft[before + 1 : after] = _arc(times, shaft, before, after, face_on)
    return hands, hands + shaft


def without_strays(times: Floats, found: Floats, face_on: bool) -> Floats:
    """Drop faint clubs that lie far off the arc between the clear sightings on either side."""
    faint = found[:, 1, 2] < FAINT
    if not faint.any():
        return found
    clear = found.copy()
    clear[faint, 1] = np.nan
    strays = abs(bridge(times, clear, face_on)[1] - as_complex(found)[1]) > _STRAY
    return np.where(strays[:, None, None], clear, found)


def _gaps(track: Floats) -> list[tuple[int, int]]:
    """The known moments on either side of each gap that is short enough to fill."""
    known = np.flatnonzero(~np.isnan(track))
    pairs = [(int(known[i]), int(known[i + 1])) for i in np.flatnonzero(np.diff(known) > 1)]
    return [
        (before, after)
        for before, after in pairs
        if after - before - 1
        <= (_LONGEST_NEAR_GAP if abs(track[after] - track[before]) < _NEAR else _LONGEST_GAP)
    ]


def _slopes(times: Floats, track: Floats, before: int, after: int) -> list[complex]:
    """The change over the gap's duration at the speed of each end, or else at the speed of the chord."""
    slopes = []
    for first in (before - 1, after):
        slope = np.nan
        if 0 <= first < len(track) - 1:
            slope = (track[first + 1] - track[first]) / (times[first + 1] - times[first])
        slopes.append(
            track[after] - track[before] if np.isnan(slope) else slope * (times[after] - times[before])
        )
    return slopes


def _curve(times: Floats, track: Floats, before: int, after: int) -> Floats:
    """A cubic that leaves and joins the track at its own speed; a line, where speed would be noise."""
    part = (times[before + 1 : after] - times[before]) / (times[after] - times[before])
    chord = track[after] - track[before]
    leaving, joining = (
        _slopes(times, track, before, after) if after - before <= _LONGEST_GAP else (chord, chord)
    )
    bend = (leaving - chord) * (1 - part) - (joining - chord) * part
    return track[before] + part * chord + 0.7 * part * (1 - part) * bend


def _arc(times: Floats, shaft: Floats, before: int, after: int, face_on: bool) -> Floats:
    start, end = shaft[before], shaft[after]
    lengths, turn = (abs(start), abs(end)), np.angle(end * start.conjugate())
    if min(lengths) < 0.5 * max(lengths) or max(lengths) < _NEAR or (abs(turn) > _WIDE_TURN and not face_on):
        return _curve(times, shaft, before, after)  # it points at the camera, so its angle means little
    if abs(turn) > _WIDE_TURN:  # either way round is possible: go on as it was turning
        leaving, joining = _slopes(times, shaft, before, after)
        if (leaving / start + joining / end).imag * turn < 0:
            turn -= np.copysign(2 * np.pi, turn)
    # The same cubic, through length + 1j * the angle from the start.
    first, stop = max(before - 1, 0), after + 2
    near = shaft[first:stop]
    angles = np.where(
        np.arange(first, first + len(near)) <= before, np.angle(near / start), np.angle(near / end) + turn
    )
    polar = _curve(times[first:stop], abs(near) + 1j * angles, before - first, after - first)
    return start / abs(start) * polar.real * np.exp(1j * polar.imag)
