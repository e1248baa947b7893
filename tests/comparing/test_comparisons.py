import math

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from benchmarks.bending import bent
from hogtrack.comparison import Settings, compare_swing
from hogtrack.comparison.alignment import Aligned
from hogtrack.comparison.features import FEATURES, JOINT_FEATURES, values_at
from hogtrack.comparison.golfmate import cosine, style_embedding
from hogtrack.comparison.readings import measuring_errors, seen_values
from hogtrack.geometry import JOINT_ANGLES
from hogtrack.library.reference import Reference
from hogtrack.library.tour import tour_references
from hogtrack.result import EVENTS, Measure, Measures
from tests.comparing.swings import quick, refilmed, tour_swing, tour_swings

plugins = st.sampled_from(["default", "golfmate"])
NAMES = [feature.name for feature in FEATURES]


@quick
@given(tour_swings, st.floats(0.3, 3), st.booleans(), st.floats(1, 8), plugins)
def test_size_hand_and_speed_change_nothing(swing, scale, mirrored, slowing, plugin):
    copy = refilmed(swing, scale, mirrored, lambda time: 7 + time * slowing)
    comparison = compare_swing(copy, tour_references(), Settings(plugin=plugin, strictness="strict"))
    assert comparison.reference == next(tour.name for tour in tour_references() if tour.swing is swing)
    assert comparison.similarity == pytest.approx(1, abs=0.02)
    assert comparison.differences == comparison.guide.changes == []


@quick
@given(tour_swings, st.sampled_from(sorted(JOINT_ANGLES)), st.sampled_from(EVENTS), st.booleans(), plugins)
def test_a_bent_joint_comes_first_with_its_size_and_direction(swing, joint, event, opened, plugin):
    cell = NAMES.index(joint), EVENTS.index(event)
    assume(changed := bent(swing, joint, event, 45 if opened else -45))
    old, new = (seen_values(each, each.key_times)[cell] for each in (Aligned(swing), Aligned(changed)))
    assume(not math.isnan(new - old))
    first = compare_swing(changed, swing, Settings(plugin=plugin, strictness="strict")).differences[0]
    assert (first.feature, first.event, first.points) == (joint, event, [joint])
    assert first.value - first.reference_value == pytest.approx(new - old, abs=0.01)
    assert f"{abs(new - old):.0f} degrees" in first.advice
    assert ("straighter" in first.advice or "further from" in first.advice) == (new > old)


def test_bending_changes_one_angle_at_one_event():
    swing = tour_swing()
    old, new = (Aligned(each) for each in (swing, bent(swing, "lead_hip", "top", -20)))
    gaps = values_at(new, new.key_times, JOINT_FEATURES) - values_at(old, old.key_times, JOINT_FEATURES)
    assert np.argwhere(np.abs(gaps) > 0.1).tolist() == [[NAMES.index("lead_hip"), EVENTS.index("top")]]
    assert np.nansum(gaps) == pytest.approx(-20, abs=0.5)


def test_a_left_hander_is_told_of_the_other_side():
    swing = tour_swing()
    changed = bent(swing, "lead_knee", "address", -40)
    advice = "At address, your {} knee is 40 degrees more bent: straighten it."
    assert compare_swing(changed, swing).guide.changes == [advice.format("left")]
    assert compare_swing(refilmed(changed, mirrored=True), swing).guide.changes == [advice.format("right")]


@pytest.mark.parametrize(("strictness", "named"), [("strict", 3), ("balanced", 2), ("relaxed", 1)])
def test_each_setting_names_less_and_none_names_what_is_inside_the_error(strictness, named):
    swing, error = tour_swing(), measuring_errors("face-on")[NAMES.index("lead_knee"), 0]
    changes = [bent(swing, "lead_knee", "address", -error * share) for share in (4, 1.4, 1.1, 0.9)]
    found = [
        bool(compare_swing(each, swing, Settings(strictness=strictness)).differences) for each in changes
    ]
    assert found == [True] * named + [False] * (4 - named)


@pytest.mark.parametrize("missing", [True, False])
def test_a_joint_that_was_not_seen_draws_no_advice(missing):
    swing = tour_swing()
    changed = refilmed(bent(swing, "lead_knee", "address", -40))
    for frame in changed.frames:
        frame.joints["left_ankle"].confidence = 0.1
        if missing:
            frame.joints["left_ankle"] = None
    comparison = compare_swing(changed, swing)
    assert comparison.differences == []
    assert "left knee throughout" in comparison.guide.notes[0]


@pytest.mark.parametrize(("state", "features"), [("seen", {"club_height"}), ("inferred", set())])
def test_the_club_path_counts_only_where_it_was_seen(state, features):
    swing, changed = tour_swing(), tour_swing()
    for frame in changed.frames:
        if frame.club:
            frame.club.state = state
            if frame.time < (swing.events["address"].time + swing.events["toe_up"].time) / 2:
                frame.club.y -= 0.5 * swing.golfer_height
    comparison = compare_swing(changed, swing)
    assert {d.feature for d in comparison.differences} == features
    assert all("higher" in line for line in comparison.guide.changes)


def test_tempo_is_compared_only_at_a_known_speed():
    quick_back, slow_back = tour_swing(), tour_swing()
    for swing, tempo in ((quick_back, 2.0), (slow_back, 5.0)):
        values = {"tempo": Measure(tempo, 0.3, "ratio"), "downswing_time": Measure(0.25, 0.02, "s")}
        swing.measures = Measures(playback="real-time", values=values)
    assert "give the backswing more time" in compare_swing(quick_back, slow_back).guide.changes[0]
    del slow_back.measures.values["downswing_time"]
    comparison = compare_swing(quick_back, slow_back)
    assert comparison.differences == []
    assert "tempo" in comparison.guide.notes[0]


def test_a_lasting_fault_is_one_of_the_three_changes():
    changed = swing = tour_swing()
    for event in EVENTS[:3]:
        changed = bent(changed, "lead_knee", event, -60)
    for joint in ("trail_knee", "lead_elbow", "trail_elbow"):
        changed = bent(changed, joint, "address", -35)
    comparison = compare_swing(changed, swing)
    assert len(comparison.differences) == 6
    assert ["left knee" in line for line in comparison.guide.changes] == [True, False, False]
    assert comparison.best_position in EVENTS[3:]


def _chip():
    swing = tour_swing()
    for hands in filter(None, (frame.hands for frame in swing.frames)):
        hands.y *= 0.15
    return swing


def _changed(**fields):
    swing = tour_swing()
    for name, value in fields.items():
        setattr(swing, name, value)
    return swing


def _doubtful():
    swing = tour_swing()
    for joint in filter(None, (joint for frame in swing.frames for joint in frame.joints.values())):
        joint.confidence = 0.1
    return swing


@pytest.mark.parametrize(
    ("make", "reason"),
    [
        (lambda: tour_swing("down-the-line"), "filmed down the line, and the reference face-on"),
        (_chip, "this is a chip or a putt, and the reference is a full swing"),
        (lambda: _changed(view="other"), "neither face-on nor down the line"),
        (lambda: _changed(events={}), "does not show both the top and impact"),
        (lambda: _changed(frames=[]), "no joints"),
        (lambda: _changed(golfer_height=0), "impossible size"),
        (_doubtful, "too little was seen"),
    ],
)
def test_unlike_swings_are_refused_with_the_reason(make, reason):
    comparison = compare_swing(make(), tour_swing())
    assert reason in comparison.refused
    assert comparison.guide.lines() == [f"Not compared: {comparison.refused}."]


def test_a_chip_is_refused_by_the_library_as_a_chip_and_goes_with_another():
    assert "chip" in compare_swing(_chip()).refused
    assert compare_swing(_chip(), _chip()).refused is None


def test_gender_filters_only_if_it_is_given():
    references = [
        Reference(name="his", gender="male", swing=tour_swing()),
        Reference(name="anyone's", swing=tour_swing(place=1)),
    ]
    for gender, nearest in ((None, "his"), ("male", "his"), ("female", "anyone's")):
        settings = Settings(plugin="golfmate", gender=gender)
        assert compare_swing(tour_swing(), references, settings).reference == nearest


def test_the_style_embedding_has_23_values_and_no_times_across_a_ramp():
    swing = tour_swing()
    even = style_embedding(Aligned(swing))
    swing.measures.playback = "ramped"
    ramped = style_embedding(Aligned(swing))
    assert even.shape == (23,)
    assert np.isnan(ramped[15:20]).all() and np.isfinite(ramped[:15]).all()
    assert cosine(even, ramped) == pytest.approx(1)
