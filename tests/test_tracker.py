"""The streaming engine, on the rendered sample."""

import subprocess
import sys
import weakref
from functools import cache

import cv2
import numpy as np
import pytest
from videos import SAMPLE_LABELS, sample_images

from hogtrack import Options, Result, Tracker, _kernels
from hogtrack.evaluation import evaluate
from hogtrack.golfers.bars import between_bars
from hogtrack.labels import Fix, read_labels
from hogtrack.moments import Moment, Tick, Tracks
from hogtrack.picture import as_picture
from hogtrack.result import EVENTS, JOINTS, Video
from hogtrack.swings import watch
from hogtrack.tracking.candidates import Candidates
from hogtrack.tracking.path import HANDS_SEARCH, Path, trace
from hogtrack.trees import Window

LABELS = read_labels(SAMPLE_LABELS)
TOLERANCE = 0.05 * LABELS.golfer_height


def run(images, options=None, times=None, layout="rgb", **settings):
    """The swings of a stream, and its updates."""
    tracker = Tracker(options, **settings)
    updates = [
        tracker.push(image, i / 30 if times is None else times[i], layout) for i, image in enumerate(images)
    ]
    return [update.swing for update in updates if update.swing] + tracker.flush(), updates


@cache
def plain():
    return run(sample_images())


def figures(swings):
    found = evaluate([(Result(video=Video(0, 0, 0), swings=swings), LABELS)])
    return {name: figure.percent for name, figure in found.items()}


def recall(frames, part, source=lambda number: number, back=lambda number, x, y: (x, y)):
    """The share of a point's labels that it meets. `source` and `back` undo a change to the sample."""
    hits = []
    for frame in frames:
        truth, point = getattr(LABELS.points.get(source(frame.frame), Fix()), part), getattr(frame, part)
        if isinstance(truth, tuple):
            hits.append(
                bool(point) and np.hypot(*np.subtract(back(frame.frame, point.x, point.y), truth)) < TOLERANCE
            )
    return np.mean(hits)


def test_the_sample_is_tracked():
    (swing,), _ = plain()
    found = figures([swing])
    assert (swing.view, swing.handedness, found["body"]) == ("down-the-line", "right", 100)
    assert recall(swing.frames, "hands") > 0.9 and recall(swing.frames, "club") > 0.85
    assert found["pce6"] > 80 and found["joints"] > 60
    frames = [swing.events[name].frame for name in EVENTS[:-1]]
    assert frames == sorted(set(frames))
    assert all(tuple(frame.joints) == JOINTS for frame in swing.frames)


def test_the_papers_method_tracks_and_bridges_nothing():
    (swing,), _ = run(sample_images(), Options(method="paper"))
    takeaway = [frame for frame in swing.frames if frame.frame < LABELS.events["address"] + 5]
    assert recall(takeaway, "hands") > 0.9 and recall(takeaway, "club") > 0.9
    assert figures([swing])["hands_recall_backswing"] > 35
    assert all(frame.club is None or frame.club.state == "seen" for frame in swing.frames)


def test_a_mirror_gives_a_left_hander_with_sides_swapped():
    (swing,), _ = run([image[:, ::-1] for image in sample_images()])
    assert swing.handedness == "left"
    assert recall(swing.frames, "club", back=lambda _, x, y: (LABELS.width - x, y)) > 0.85
    frame = next(frame for frame in swing.frames if frame.frame == LABELS.events["mid_backswing"])
    x, y = LABELS.points[frame.frame].joints["left_elbow"]
    elbow = frame.joints["right_elbow"]
    assert np.hypot(LABELS.width - elbow.x - x, elbow.y - y) < 2 * TOLERANCE


def test_view_and_handedness_can_be_overridden():
    (swing,), _ = run(sample_images(), Options(view="other", handedness="right"))
    assert (swing.view, swing.handedness) == ("other", "right")
    swings, _ = run(sample_images(), Options(handedness="left"))
    assert all(swing.handedness == "left" for swing in swings)


def test_a_shaking_camera_is_cancelled():
    shifts = np.random.default_rng(0).normal(0, 1.5, (LABELS.frames, 2)).cumsum(axis=0)
    shaken = [
        cv2.warpAffine(
            image, np.array([[1, 0, dx], [0, 1, dy]]), image.shape[1::-1], borderMode=cv2.BORDER_REFLECT
        )
        for image, (dx, dy) in zip(sample_images(), shifts, strict=True)
    ]
    (swing,), _ = run(shaken)
    assert recall(swing.frames, "club", back=lambda number, x, y: (x, y) - shifts[number]) > 0.85


@pytest.mark.parametrize("rate", [30, 120])
def test_repeated_frames_change_nothing(rate):
    (swing,), _ = run(
        [image for image in sample_images() for _ in range(4)], times=np.arange(4 * LABELS.frames) / rate
    )
    assert recall(swing.frames, "club", source=lambda number: number // 4) > 0.85


def test_dropped_frames_are_ridden_out():
    kept = np.flatnonzero(np.random.default_rng(1).random(LABELS.frames) > 0.2)
    (swing,), _ = run([sample_images()[number] for number in kept], times=kept / 30)
    assert recall(swing.frames, "club", source=lambda number: kept[number]) > 0.8


def test_a_covered_club_is_bridged_and_marked():
    number = LABELS.events["mid_backswing"] + 3
    (swing,), _ = run(sample_images(), fixes={number: Fix(club="hidden")})
    frame = next(frame for frame in swing.frames if frame.frame == number)
    assert frame.club.state == "inferred" and recall([frame], "club") == 1


def test_a_club_behind_a_black_bar_is_out_of_the_picture():
    bar = 130
    barred = np.array(sample_images())
    barred[:, :, :bar] = barred[:, :, -bar:] = 0
    (swing,), _ = run(barred)
    clubs = {number: fix.club for number, fix in LABELS.points.items() if isinstance(fix.club, tuple)}
    behind = [frame for frame in swing.frames if clubs.get(frame.frame, (bar,))[0] < bar - 20]
    assert len(behind) > 3 and not any(frame.club for frame in behind)


def test_bars_that_go_away_hide_nothing_afterwards():
    barred = sample_images()[0].copy()
    barred[:60] = barred[-60:] = 0
    tracker = Tracker()
    for number, image in enumerate([barred] * 20 + [sample_images()[0]] * 60):
        tracker.push(image, number / 30, "rgb")
    assert tracker.follower.moments[-1].visible.top == 0


def test_a_dark_side_with_no_twin_is_not_a_bar():
    image = np.full((96, 192), 120, np.uint8)
    image[:, :30] = image[:10] = image[-10:] = 0
    assert between_bars(as_picture(image)) == (0, 9.5, 192, 77)


def test_a_slow_stream_keeps_up_with_its_chores():
    numbers = [*range(0, LABELS.frames, 2), *[LABELS.frames - 1] * 45]
    _, updates = run([sample_images()[number] for number in numbers], times=np.arange(len(numbers)) / 15)
    assert sum(update.swing is not None for update in updates) == 1


def test_the_path_goes_through_fixes():
    fixes = {30: Fix(club=(100.0, 200.0)), 35: Fix(hands=(250.0, 300.0), club="out")}
    fixes[44] = Fix(hands="hidden", club=(170.0, 210.0))
    (swing,), _ = run(sample_images(), fixes=fixes)
    frames = {frame.frame: frame for frame in swing.frames}
    assert (frames[30].club.x, frames[30].club.y, frames[30].club.state) == (100, 200, "seen")
    assert (frames[35].hands.x, frames[35].hands.y, frames[35].club) == (250, 300, None)
    assert (frames[44].club.x, frames[44].club.y, frames[44].hands.state) == (170, 210, "inferred")


def test_a_fix_draws_its_neighbours_onto_another_path():
    """Of two like objects, the one that the user points at is followed."""
    twins = Candidates(np.float32([[50, 50, 3]]), np.float32([[30, 70, 2.1, 0], [70, 70, 2, 0]]))
    fixed = Candidates(twins.hands, np.float32([[70, 70, 100, 0]]))
    for middle, x in ((twins, 30), (fixed, 70)):
        path, everywhere = Path(), Window(0, 0, 104, 100)
        steps = [path.advance(1 / 30, 20, everywhere, each) for each in [twins] * 4 + [middle] + [twins] * 4]
        assert (trace(steps)[:, 1, 0] == x).all()


def test_the_whole_window_is_searched_now_and_then_however_the_path_coasts():
    path, everywhere, whole = Path(), Window(0, 0, 104, 100), 0
    sure = Candidates(np.float32([[50, 50, 9]]), np.float32([[50, 75, 9, 0]]))
    for step in range(49):
        whole += step % 4 == 1 and path.searches(1 / 30, 5)[0] == HANDS_SEARCH
        path.advance(1 / 30, 5, everywhere, sure)
    assert whole == 2


def test_live_points_come_at_a_fixed_lag():
    _, updates = plain()
    assert [update.frame and update.frame.frame for update in updates] == [None] * 6 + list(
        range(LABELS.frames - 6)
    )
    assert recall([update.frame for update in updates[6:]], "club") > 0.85


def test_each_swing_comes_as_it_ends_and_the_golfer_may_change():
    other = [np.ascontiguousarray(image[:, ::-1, ::-1]) for image in sample_images()]
    images = [*sample_images(), *[sample_images()[-1]] * 60, *other]
    swings, updates = run(images)
    assert [swing.handedness for swing in swings] == ["right", "left"]
    assert any(update.swing for update in updates[: -len(other)])


def test_one_of_two_golfers_can_be_chosen():
    both = [np.hstack([image, image[:, ::-1]]) for image in sample_images()]
    assert len(run(both)[0]) == 1
    x, y, width, height = LABELS.body
    for pixel, hand in ((x + width / 2, "right"), (2 * LABELS.width - x - width / 2, "left")):
        (swing,), _ = run(both, Options(golfer=(pixel, y + height / 2)))
        assert swing.handedness == hand


def test_a_waggle_is_not_a_swing():
    address = LABELS.events["address"]
    waggle = [*range(address + 9), *range(address + 9, 0, -1)]
    assert run([sample_images()[number] for number in 3 * waggle])[0] == []


def test_events_before_the_clip_starts_are_null():
    (swing,), _ = run(sample_images()[LABELS.events["mid_backswing"] + 3 :])
    assert [swing.events[name] for name in EVENTS[:3]] == [None] * 3 and swing.events["impact"]


@pytest.mark.parametrize("shape", [(1, 1), (3, 700), (700, 3), (41, 41), (240, 321, 3)])
def test_noise_and_odd_sizes_give_no_swing(shape):
    rng = np.random.default_rng(0)
    assert run([rng.integers(256, size=shape, dtype=np.uint8) for _ in range(12)])[0] == []


def test_memory_is_bounded_while_the_golfer_fidgets_or_freezes(monkeypatch):
    monkeypatch.setattr(watch, "MOST_FRAMES", 300)
    fidget = [*range(14, 22), *range(22, 14, -1)]
    tracker, most = Tracker(live=False), 0
    for number, shown in enumerate(fidget * 30 + [0] * 700):
        tracker.push(sample_images()[shown], number / 30, "rgb")
        most = max(most, sum(len(moment.ticks) for moment in tracker.follower.moments))
    assert most <= 301


@pytest.mark.parametrize(("layout", "code"), [("i420", cv2.COLOR_RGB2YUV_I420), ("bgr", cv2.COLOR_RGB2BGR)])
def test_no_reference_to_a_frame_is_kept_even_by_a_look_under_way(layout, code):
    tracker = Tracker()
    for number, image in enumerate(sample_images()[:22]):
        frame = cv2.cvtColor(image, code)
        alive = weakref.ref(frame)
        tracker.push(frame, number / 30, layout)
        del frame
        assert alive() is None


def test_time_must_move_on():
    tracker, frame = Tracker(), np.zeros((8, 8), np.uint8)
    tracker.push(frame, 1.0)
    for time in (1.0, 0.5, float("nan"), float("inf")):
        with pytest.raises(ValueError, match="increase"):
            tracker.push(frame, time)


def test_every_instruction_set_gives_the_same_swing():
    expected, chosen = plain()[0], _kernels.instruction_set()
    try:
        for name in _kernels.instruction_sets():
            _kernels.use_instruction_set(name)
            assert run(sample_images())[0] == expected
    finally:
        _kernels.use_instruction_set(chosen)


def test_live_use_imports_no_video_library(tmp_path):
    np.save(tmp_path / "frames.npy", np.array(sample_images()[10:60])[..., 1])
    code = f"""
import sys, numpy, hogtrack
tracker = hogtrack.Tracker()
for number, frame in enumerate(numpy.load({str(tmp_path / "frames.npy")!r})):
    tracker.push(frame, number / 30)
assert tracker.flush() and not {{"av", "typer", "joblib", "jinja2"}} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", code], check=True)


def test_slow_motion_is_searched_only_now_and_then_and_loses_nothing():
    first = LABELS.events["address"]
    blends = [
        cv2.addWeighted(sample_images()[number], 1 - step / 8, sample_images()[number + 1], step / 8, 0)
        for number in range(first, first + 8)
        for step in range(8)
    ]
    tracker = Tracker(Options(lag=0.3))
    frames = [tracker.push(image, number / 30, "rgb").frame for number, image in enumerate(blends)]
    coasting = "".join("c" if moment.coasts else "s" for moment in tracker.follower.moments)
    assert coasting.count("c") > 3 and "cccc" not in coasting
    assert recall(filter(None, frames), "club", source=lambda number: first + round(number / 8)) > 0.9


def test_a_coasting_moment_lies_between_its_neighbours_unless_one_is_missing():
    path, everywhere, moments = Path(), Window(0, 0, 104, 100), []
    for time, (x, coasts) in enumerate([(50, False), (50, True), (51, False), (51, True), (None, False)]):
        hands = np.float32([[x, 50, 9]] if x else []).reshape(-1, 3)
        step = path.advance(1, 20, everywhere, Candidates(hands, np.empty((0, 4), np.float32)))
        moments.append(Moment([Tick(time, time, None)], everywhere, True, coasts, 20, step, None, None, None))
    np.testing.assert_array_equal(Tracks(moments).found[:, 0, 0], [50, 50.5, 51, 51, np.nan])


def test_address_comes_after_a_long_wait_whatever_moved_before_it():
    numbers = [*range(LABELS.frames), *[0] * 150, *range(LABELS.frames)]
    _, second = run([sample_images()[number] for number in numbers])[0]
    assert second.events["address"].frame > LABELS.frames + 140
