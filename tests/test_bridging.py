"""Gaps in a path are filled along the swing's arc."""

import numpy as np
import pytest

from hogtrack.tracking.bridging import bridge, without_strays


def circling(degrees_a_frame, missing, count=12):
    """A club of 28 cells circling about drifting hands: what was found, and the true club."""
    times = np.arange(count, dtype=float)
    hands = 50 + 50j + times * (1 + 0.5j)
    club = hands + 28 * np.exp(1j * np.radians(degrees_a_frame) * times)
    found = np.stack([np.column_stack([track.real, track.imag, times]) for track in (hands, club)], axis=1)
    found[missing, 1] = np.nan
    return times, found, club


@pytest.mark.parametrize("degrees", [5, -20, 45, 70, -70])
def test_the_club_goes_the_way_it_was_turning(degrees):
    times, found, truth = circling(degrees, [5, 6])
    assert np.abs(bridge(times, found, face_on=True)[1] - truth).max() < 0.5


def test_long_gaps_and_open_ends_stay_unknown():
    missing = [0, *range(3, 10), 11]
    times, found, _ = circling(20, missing)
    assert np.flatnonzero(np.isnan(bridge(times, found)[1])).tolist() == missing


@pytest.mark.parametrize("seed", range(20))
def test_found_points_are_kept_and_a_mirror_changes_nothing(seed):
    rng = np.random.default_rng(seed)
    times, found = rng.uniform(0.01, 0.1, 30).cumsum(), rng.normal(0, 6, (30, 2, 3)).cumsum(axis=0)
    found[rng.random(30) < 0.3, 1] = found[rng.random(30) < 0.15] = np.nan
    tracks, mirrored = np.array(bridge(times, found)), np.array(bridge(times, found * (-1, 1, 1)))
    known = ~np.isnan(found[..., 0].T)
    np.testing.assert_allclose(tracks[known], (found[..., 0] + 1j * found[..., 1]).T[known])
    np.testing.assert_allclose(mirrored, -tracks.conj())


@pytest.mark.parametrize(("score", "is_dropped"), [(-1, True), (3, False)])
def test_only_a_faint_club_off_the_arc_is_dropped(score, is_dropped):
    times, found, _ = circling(20, [])
    found[:, 1, 2] = 3
    found[3, 1, 2] = -1
    found[7, 1] = 90, 90, score
    dropped = np.isnan(without_strays(times, found, face_on=True)[:, 1, 0])
    assert np.flatnonzero(dropped).tolist() == [7] * is_dropped
