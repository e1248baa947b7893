"""A user's footage as training data."""

import json
import shutil

import numpy as np
import pytest
from own_corpus import EXACT, FRAMES, add_swing, by_eye
from videos import SAMPLE, SAMPLE_LABELS, encode, repeat_sample, sample_images

from hogtrack.errors import HogtrackError
from training.clip import CLUB, FIRST_JOINT, HANDS
from training.corpus import hold_out, read_corpus
from training.finders import finder_places, sample_points
from training.stances import needs_placing, placed
from training.takes import Plan, Take

HEIGHT = EXACT["golfer_height"]
ANKLES = np.mean([EXACT["points"]["0"]["joints"][f"{side}_ankle"] for side in ("left", "right")], axis=0)
STANCE = ANKLES - (0, 0.4 * HEIGHT)


def only_swing(corpus, labels, video=SAMPLE):
    (clip,) = read_corpus(add_swing(corpus, "swing", labels, video))
    assert needs_placing(clip)
    return placed(clip)


@pytest.mark.parametrize(
    "labels",
    [
        by_eye(),
        by_eye(body=EXACT["body"], view=EXACT["view"]),
        by_eye(parts=("hands", "club", "joints")),
        {"events": EXACT["events"]},
    ],
    ids=["detector", "body", "joints", "events alone"],
)
def test_the_golfer_is_placed(tmp_path, labels):
    clip = only_swing(tmp_path, labels)
    assert clip.placed[10:50].all()
    assert np.abs(clip.stances[clip.placed, :2] - STANCE).max() < 0.08 * HEIGHT
    assert clip.height == pytest.approx(HEIGHT, rel=0.15)


def test_the_stance_follows_a_panning_camera(tmp_path):
    images = [image[:, 2 * n : 2 * n + 420] for n, image in enumerate(sample_images()[:60])]
    labels = by_eye(parts=["hands"])
    for n, point in labels["points"].items():
        point["hands"] = (
            point["hands"] if point["hands"] == "hidden" else [point["hands"][0] - 2 * n, point["hands"][1]]
        )
    clip = only_swing(tmp_path, labels, encode(tmp_path / "pan.mkv", images))
    assert np.abs(clip.stances[FRAMES, 0] + 2 * np.array(FRAMES) - STANCE[0]).max() < 0.05 * HEIGHT


def test_a_golfer_who_cannot_hold_the_labelled_hands_is_not_taken(tmp_path):
    assert only_swing(tmp_path, {"points": {20: {"hands": [535, 5]}}}) is None


def test_only_the_labelled_swing_of_a_long_video_is_used(tmp_path):
    lap = 2 * EXACT["frames"]
    labels = {
        "points": {n + lap: point for n, point in by_eye()["points"].items()},
        "events": {"top": lap + 41},
    }
    clip = only_swing(tmp_path, labels, repeat_sample(tmp_path / "long.mov", 5))
    pictures, times, _ = clip.decode()
    assert len(pictures) == len(clip.points) < lap
    assert times[int(clip.events[3])] == pytest.approx((lap + 41) / 30)
    assert clip.points[lap + 21 - clip.first_frame, CLUB].tolist() == EXACT["points"]["21"]["club"]


def test_speeding_up_slow_motion_loses_no_sparse_label(tmp_path):
    frames = [2, 5, 20, 33, 46, 59]  # the first two repeat the picture before them
    clip = only_swing(tmp_path, by_eye(frames, events={"toe_up": 0, "impact": 86}))
    decoded, rng = clip.decode(), np.random.default_rng(0)
    for _ in range(3):
        take = Take(clip, decoded, Plan({}, slow_share=0), [], rng)
        assert len(take.frames) < len(clip.points) / 2
        assert set(frames) <= {take.frames[index] for index, _ in take.shots()}


def test_each_sparse_label_gives_a_sample(tmp_path):
    clip, rng = only_swing(tmp_path, by_eye([20, 30, 40, 80])), np.random.default_rng(0)
    take = Take(clip, clip.decode(), Plan({}, varied=False), [], rng)
    assert take.share(8) == 2
    for part, samples in zip((HANDS, CLUB), sample_points(finder_places(rng), [], take), strict=True):
        assert samples.positive.sum() >= np.isfinite(clip.points[:50, part, 0]).sum() > 1
        assert not samples.positive.all()


def test_labels_follow_the_picture_through_a_take(tmp_path):
    for folder, file in (("clips", SAMPLE), ("labels", SAMPLE_LABELS)):
        (tmp_path / folder).mkdir()
        shutil.copy(file, tmp_path / folder)
    (clip,) = read_corpus(tmp_path, EXACT["split"])
    pictures, times, shrunk = clip.decode()
    for picture, points in zip(pictures, np.nan_to_num(clip.points * shrunk).astype(int), strict=True):
        picture.y[:] = 60
        for x, y in points[[CLUB, HANDS]]:
            picture.y[max(y - 3, 0) : y + 4, max(x - 3, 0) : x + 4] = 200
    for seed in range(12):
        take = Take(clip, (pictures, times, shrunk), Plan({}), [], np.random.default_rng(seed))
        luma = take.picture(5).y.astype(int)
        x, y = take.points[5, HANDS].astype(int)
        assert abs(luma[y, x] - np.median(luma)) > 20


def test_a_camera_roll_with_its_clutter_is_a_corpus(tmp_path):
    shutil.copy(SAMPLE, tmp_path / "IMG_1.MOV")
    (tmp_path / "IMG_1.fix.json").write_text(json.dumps(by_eye(set="range", split="Train")))
    (tmp_path / "backgrounds").mkdir()
    for clutter in ("._IMG_1.fix.json", "notes.json", "backgrounds/Thumbs.db"):
        (tmp_path / clutter).write_text("clutter")
    assert [(clip.name, clip.kind) for clip in read_corpus(tmp_path)] == [("IMG_1", "clips")]


def test_a_fix_file_corrects_the_labels_and_keeps_their_split(tmp_path):
    add_swing(tmp_path, "swing", {"points": {20: {"club": [5, 6]}}})
    add_swing(tmp_path, "other", by_eye())
    shutil.copy(SAMPLE_LABELS, tmp_path / "clips")
    assert [clip.name for clip in read_corpus(tmp_path)] == ["other"]
    (clip,) = read_corpus(tmp_path, "val")
    assert clip.points[20:22, CLUB].tolist() == [[5, 6], EXACT["points"]["21"]["club"]]


def test_tables_are_read_as_spreadsheets_save_them(tmp_path):
    for name in "ab":
        add_swing(tmp_path, name, by_eye())
    (tmp_path / "clips.csv").write_text("My swings\nClip;Group\nA.mp4;Anna\nb;anna\n", "utf-8-sig")
    (tmp_path / "dense").mkdir()
    (tmp_path / "dense" / "a.csv").write_text("Frame;Club X;Club Y\n1;10,5;20\n2;NaN;NaN\n")
    a, b = read_corpus(tmp_path)
    assert a.group == b.group
    assert a.points[1, CLUB].tolist() == [10.5, 20] and np.isnan(a.points[2]).all()


def test_sparse_leaves_only_what_one_labels_by_eye(tmp_path):
    add_swing(tmp_path, "a", by_eye(parts=("hands", "club", "joints"), body=EXACT["body"], view="face-on"))
    add_swing(tmp_path, "b", {"set": "golfdb", "events": EXACT["events"]})
    (tmp_path / "dense").mkdir()
    (tmp_path / "dense" / "a.csv").write_text("frame,club_x,club_y\n1,10,20\n")
    shutil.copytree(SAMPLE.parent.parent / "docs", tmp_path / "backgrounds")
    assert len(read_corpus(tmp_path)) > 2
    (clip,) = read_corpus(tmp_path, sparse=True)
    assert np.flatnonzero(np.isfinite(clip.points).any(axis=(1, 2))).tolist() == list(FRAMES)
    assert np.isnan(clip.points[:, FIRST_JOINT:]).all() and clip.labels.body is None
    assert clip.is_sparse and clip.view == "face-on"


@pytest.mark.parametrize(
    ("file", "text", "message"),
    [
        ("labels/gone.json", '{"events": {"top": 4}}', "gone.json: no video for these labels"),
        ("clips/a.mp4", "not a video", "a.mp4: not a video"),
        ("clips/a.mov", "", "could be for .*a.mov or .*a.mp4"),
        ("clips/a.fix.json", "{", "a.fix.json: not valid JSON"),
        ("clips/a.fix.json", '{"points": {"900": {"club": "out"}}}', "frame 900 is past the end"),
        ("clips/a.fix.json", '{"events": {"top": 900}}', "frame 900 is past the end"),
        ("clips/a.fix.json", '{"events": {"top": null}}', "no point or event has a frame"),
        ("clips/a.fix.json", '{"events": {"top": 9, "impact": 8}}', "impact .frame 8. comes before top"),
        ("clips/a.fix.json", '{"events": {"top": 9}, "width": 720}', "made for a picture of 720x"),
        ("clips/a.fix.json", '{"events": {"top": 9}, "body": [1, 1, 0, 0]}', '"body" must be above 0'),
        ("clips/a.fix.json", '{"events": {"top": 9}, "split": "val"}', 'none .* in the split "train"'),
        ("clips/a.fix.json", '{"points": {"9": {"club": [900, 1]}}}', "frame 9: .* outside the picture"),
        ("clips/a.fix.json", '{"points": {"9": {"joints": {"nose": [1, 1]}}}}', "no joint is called 'nose'"),
        ("clips.csv", "clip,golfer\na,b\n", "clips.csv: no column named group"),
        ("dense/a.csv", "frame,club_x,club_y\n900,1,1\n", "line 2: frame '900' is not one of the video's"),
        ("dense/a.csv", "frame,club_x,club_y\n1,1,1\n1,2,2\n", "line 3: frame '1' has a row already"),
        ("dense/a.csv", "frame,club_x,club_y\n1,left,1\n", "line 2: club_x 'left' is not a number"),
        ("dense/a.csv", "frame,club_x,club_y\n1,1,\n", "line 2: give both club_x and club_y"),
        ("dense/a.csv", "frame,x,y\n1,1,1\n", "no column of positions"),
        ("stills.csv", "file,golfer_height,club_x,club_y\ns.jpg,9,1,1\n", "s.jpg: no such picture"),
        ("stills.csv", "file,golfer_height,club_x,club_y\ns.jpg,,1,1\n", "is not a height in pixels"),
    ],
)
def test_a_broken_corpus_names_its_fault(tmp_path, file, text, message):
    add_swing(tmp_path, "a", by_eye())
    (tmp_path / file).parent.mkdir(exist_ok=True)
    (tmp_path / file).write_text(text)
    with pytest.raises(HogtrackError, match=message):
        read_corpus(tmp_path)


def test_folds_need_groups(tmp_path):
    with pytest.raises(HogtrackError, match="needs 4 groups"):
        hold_out(read_corpus(add_swing(tmp_path, "a", by_eye())), 0)
