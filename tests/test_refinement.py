import copy

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from posed_swing import HEIGHT, LENGTH, SIZE, posed_swing, poses_at

from hogtrack.model_files import load_models
from hogtrack.pose.filling import fill_gaps
from hogtrack.pose.inversion import invert
from hogtrack.pose.outliers import _median_of_seven
from hogtrack.pose.refined_swing import refine_swing, rule_frames
from hogtrack.pose.refinement import refine
from hogtrack.result import JOINTS
from training.faults import with_spikes, with_swaps

FILLS = ("linear", "cubic", "nearest", "previous", "next")
WRIST, ANKLE = JOINTS.index("left_wrist"), JOINTS.index("left_ankle")
seeded = settings(max_examples=40, deadline=None, derandomize=True, database=None)


@pytest.fixture(scope="module")
def detector():
    return load_models()["outliers"][0]


def swing_at(rate=30, axes=2):
    times = np.arange(0, LENGTH, 1 / rate)
    poses = poses_at(times)
    return times, np.dstack([poses, 0.3 * np.sin(3 * poses[..., :1])])[..., :axes]


@pytest.mark.parametrize("rate", [24, 30, 60, 240])
@pytest.mark.parametrize("axes", [2, 3])
@pytest.mark.parametrize("repeats", [1, 3])
def test_a_clean_swing_is_left_alone_however_fast_its_downswing(detector, rate, axes, repeats):
    poses = swing_at(rate, axes)[1].repeat(repeats, axis=0)
    always = np.ones(len(poses), bool)
    refined = refine(poses, np.arange(len(poses)) / 30, detector, planted=always, gripping=always)
    assert np.array_equal(refined.poses, poses)


@pytest.mark.parametrize(("rate", "axes"), [(30, 2), (30, 3), (240, 2)])
def test_most_of_the_error_of_spikes_and_swaps_is_removed(detector, rate, axes):
    (times, clean), rng = swing_at(rate, axes), np.random.default_rng(0)
    added = left = 0
    for _ in range(10):
        faulty = with_spikes(with_swaps(clean, rng), rng)
        refined = refine(faulty, times, detector).poses
        added += np.linalg.norm(faulty - clean, axis=2).sum()
        left += np.linalg.norm(np.where(np.isnan(refined), faulty, refined) - clean, axis=2).sum()
    assert left < 0.2 * added


def test_a_spike_is_found_in_each_repeat_of_its_frame(detector):
    poses = swing_at()[1]
    poses[20, WRIST] += 0.2
    poses = poses.repeat(12, axis=0)
    removed = refine(poses, np.arange(len(poses)) / 30, detector).removed
    assert np.argwhere(removed).tolist() == [[frame, WRIST] for frame in range(240, 252)]


def test_the_ankle_rule_undoes_an_inversion_too_long_for_smoothness_to_tell(detector):
    times, clean = swing_at()
    pairs = np.zeros((len(times), 6), bool)
    pairs[:30, 3:] = True
    faulty, planted = invert(clean, pairs), np.ones(len(times), bool)
    faulty[28:32] = np.nan  # the change itself is not seen
    assert np.array_equal(
        refine(faulty, times, detector, planted=planted).poses[:28, ANKLE], clean[:28, ANKLE]
    )


@pytest.mark.parametrize("inverted", [0, 0.2])
def test_a_golfer_seen_from_behind_keeps_their_legs(detector, inverted):
    times, clean = swing_at()
    clean[..., 0] *= -1
    pairs = np.zeros((len(times), 6), bool)
    pairs[5 : 5 + round(inverted * len(times)), 3:] = True
    refined = refine(invert(clean, pairs), times, detector, planted=np.ones(len(times), bool))
    assert np.array_equal(refined.poses, clean)


def test_an_ankle_that_stays_on_the_other_is_removed_only_where_feet_are_planted(detector):
    times, poses = swing_at()
    poses[22:36, ANKLE] = poses[22:36, ANKLE + 1] + 0.05
    removed = refine(poses, times, detector, planted=np.ones(len(times), bool)).removed
    assert removed[22:36, ANKLE].all() and not removed[:, ANKLE + 1].any()
    assert not refine(poses, times, detector).removed[24:34].any()


def test_a_wrist_that_stays_off_the_club_is_removed_only_while_gripping(detector):
    times, poses = swing_at(120)
    hands, always = poses[:, WRIST].copy(), np.ones(len(times), bool)
    poses[50:110, WRIST] += 0.25
    removed = refine(poses, times, detector, gripping=always, hands=hands).removed
    assert removed[50:110, WRIST].all() and not removed[:, WRIST + 1].any()
    assert refine(poses, times, detector, gripping=always).removed[52:108, WRIST : WRIST + 2].all()
    assert not refine(poses, times, detector).removed[52:108].any()


def test_rules_apply_only_in_their_view_and_phases():
    planted, gripping = rule_frames(posed_swing(rate=20))
    assert np.flatnonzero(planted).tolist() == list(range(6, 28))
    assert np.flatnonzero(gripping).tolist() == list(range(6, 30))
    assert not rule_frames(posed_swing(view="down-the-line"))[0].any()


def test_short_gaps_are_filled_but_not_long_ones_nor_the_ends(detector):
    times, poses = swing_at()
    poses[:2, 0] = poses[15:17, WRIST] = poses[30:45, WRIST] = np.nan
    unknown = np.isnan(refine(poses, times, detector).poses[..., 0])
    assert np.argwhere(unknown).tolist() == [[0, 0], [1, 0], *([frame, WRIST] for frame in range(30, 45))]


@pytest.mark.parametrize(
    ("fill", "expected"),
    [("linear", [7, 19]), ("cubic", [4, 16]), ("nearest", [1, 25]), ("previous", [1, 1]), ("next", [25, 25])],
)
def test_each_way_of_filling_a_parabola_at_uneven_times(fill, expected):
    times = np.array([0, 1, 2, 4, 5, 7.0])
    poses = np.array([0, 1, np.nan, np.nan, 25, 49]).reshape(-1, 1, 1)
    assert fill_gaps(poses, times, fill).ravel() == pytest.approx([0, 1, *expected, 25, 49])


def test_the_sorting_network_gives_the_median():
    values = (np.arange(128) >> np.arange(7)[:, None]) & 1  # if it does for all bits, it does for any numbers
    assert np.array_equal(_median_of_seven(list(values)), np.median(values, axis=0))


@seeded
@given(
    st.integers(0, 2**32),
    st.integers(0, 40),
    st.sampled_from([2, 3]),
    st.floats(0, 1),
    st.sampled_from(FILLS),
)
def test_only_what_is_reported_changes_whatever_the_input(detector, seed, frames, axes, missing, fill):
    rng = np.random.default_rng(seed)
    poses = rng.normal(0, 10 ** rng.uniform(-3, 1), (frames, len(JOINTS), axes))
    poses[rng.random(poses.shape[:2]) < missing] = np.nan
    before, times = poses.copy(), np.cumsum(rng.uniform(0.01, 0.1, frames))
    planted, gripping = rng.random((2, frames)) < 0.7
    refined, inverted, removed = refine(poses, times, detector, fill=fill, planted=planted, gripping=gripping)
    assert np.array_equal(poses, before, equal_nan=True)
    expected = invert(before, inverted)
    kept = ~removed & ~np.isnan(expected[..., 0])
    assert np.array_equal(refined[kept], expected[kept])
    assert not np.isinf(refined).any()


@seeded
@given(st.integers(0, 2**32))
def test_where_the_golfer_stands_makes_no_difference(detector, seed):
    (times, clean), rng = swing_at(), np.random.default_rng(seed)
    faulty = np.round(with_spikes(with_swaps(clean, rng), rng) * 1024) / 1024
    shift = rng.integers(-4, 5, 2)
    moved = refine(faulty + shift, times, detector).poses
    assert moved - shift == pytest.approx(refine(faulty, times, detector).poses, nan_ok=True)


def test_wrong_shapes_and_times_are_refused(detector):
    times, poses = swing_at()
    with pytest.raises(ValueError, match="13"):
        refine(poses[:, :12], times, detector)
    with pytest.raises(ValueError, match="increase"):
        refine(poses, times[::-1], detector)


def test_a_swing_keeps_its_sound_joints_and_trusts_filled_ones_less(detector):
    clean = posed_swing()
    swing = copy.deepcopy(clean)
    swing.frames[5].joints["left_knee"].x += 0.2 * HEIGHT
    swing.frames[60].joints["head"] = None
    refine_swing(swing, SIZE, detector)
    clean.frames[5].joints["left_knee"].confidence = clean.frames[60].joints["head"].confidence = 0.4
    assert swing == clean


def test_a_joint_that_left_the_picture_is_not_filled(detector):
    swing = posed_swing()
    swing.frames[5].joints["left_ankle"] = None
    refine_swing(swing, (SIZE[0], 395), detector)
    assert swing.frames[5].joints["left_ankle"] is None
