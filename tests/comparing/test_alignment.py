import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hogtrack.comparison.alignment import FINISH, Aligned, matched_times, warp
from hogtrack.comparison.division import PoseDivision, divide
from hogtrack.comparison.video import plan_shots
from hogtrack.result import EVENTS
from tests.comparing.swings import quick, refilmed, tour_swing, tour_swings


@quick
@given(tour_swings, tour_swings)
def test_two_swings_meet_at_their_events_and_never_run_backwards(one, other):
    own, model = Aligned(one), Aligned(other)
    pairs = warp(own, model)
    assert (np.diff(pairs, axis=0) >= 0).all()
    for pin in zip(own.key_times[:FINISH], model.key_times, strict=False):
        assert np.abs(pairs - pin).max(axis=1).min() < 1e-9
    shots = plan_shots(own, model)
    assert (np.diff([shot.times for shot in shots], axis=0) >= 0).all()
    assert [shot.event for shot in shots if shot.event][:FINISH] == list(EVENTS[:FINISH])


def test_warping_follows_a_speed_ramp_between_events():
    swing = tour_swing()
    start, end = (swing.events[name].time for name in ("address", "toe_up"))
    middle = start + 0.75 * (end - start)

    def ramp(time):
        return time + 5 * max(time - middle, 0)

    pairs = warp(Aligned(swing), Aligned(refilmed(swing, clock=ramp)))
    unwarped = np.interp(middle, [start, end], [ramp(start), ramp(end)])
    assert abs(np.interp(middle, *pairs.T) - middle) < 0.25 * (unwarped - middle)


def test_a_mistimed_event_is_matched_by_the_pose():
    own, late = Aligned(tour_swing()), tour_swing()
    late.events["mid_downswing"].time += own.leeway[4] / 2
    assert matched_times(own, Aligned(late))[4] == pytest.approx(own.key_times[4], abs=own.leeway[4] / 10)


def test_a_held_finish_has_a_pose_and_a_cut_follow_through_has_none():
    swing = tour_swing()
    swing.events["finish"] = None
    swing.frames[-1].time += 60
    assert Aligned(swing).key_times[FINISH] == swing.frames[-1].time
    swing.frames = [
        frame for frame in swing.frames if frame.frame <= swing.events["mid_follow_through"].frame
    ]
    assert np.isnan(Aligned(swing).key_times[FINISH])


@quick
@given(st.integers(1, 12), st.floats(0.1, 500), st.floats(0.8, 1.2))
def test_division_finds_both_peaks_at_any_speed_and_size(slowing, size, finish):
    heights = size * np.interp(np.arange(60 * slowing) / slowing, [8, 30, 38, 50, 60], [0, 1, 0, finish, 0.7])
    heights[3] = np.nan
    assert divide(heights) == (30 * slowing, 50 * slowing)


@pytest.mark.parametrize("heights", [[], [np.nan] * 9, [1.0] * 9])
def test_division_finds_nothing_without_a_rise(heights):
    assert divide(np.array(heights)) == (None, None)


@pytest.mark.parametrize("view", ["face-on", "down-the-line"])
def test_pose_division_gives_ordered_events_near_the_true_ones(view):
    swing = refilmed(tour_swing(view), scale=2, mirrored=True)
    events = PoseDivision().detect(swing, None)
    assert list(events) == list(EVENTS)
    assert (np.diff([event.frame for event in events.values()]) > 0).all()
    downswing = swing.events["impact"].time - swing.events["top"].time
    for name in ("toe_up", "impact"):
        assert events[name].time == pytest.approx(swing.events[name].time, abs=downswing / 4)
