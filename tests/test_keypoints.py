import json
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from posed_swing import SIZE, posed_swing
from typer.testing import CliRunner
from videos import SAMPLE

from hogtrack import HogtrackError, Options, analyze, load
from hogtrack.cli import app
from hogtrack.pose.frames import joints_array
from hogtrack.pose.imported import ImportedPose
from hogtrack.pose.keypoints import keypoint_file, read_keypoints
from hogtrack.result import JOINTS

SWING = posed_swing()
TRUTH = joints_array(SWING)[..., :2]
COCO = ["nose", "left_eye", "right_eye", "left_ear", "right_ear", *JOINTS[1:]]
MEDIAPIPE = ["nose", *(f"eye_{n}" for n in "abcdef"), "left_ear", "right_ear", "mouth_left", "mouth_right"]
MEDIAPIPE += [*JOINTS[1:7], *(f"finger_{n}" for n in "abcdef"), *JOINTS[7:], *(f"foot_{n}" for n in "abcd")]


def skeleton(pose, names):
    """The named points of a pose. The nose and the ears lie about the head, and the rest are far off."""
    places = dict(zip(JOINTS, pose, strict=True))
    places |= {"nose": pose[0] + (0, 4), "left_ear": pose[0] + (9, -2), "right_ear": pose[0] + (-9, -2)}
    return np.array([places.get(name, (7.0, 7.0)) for name in names])


def person(pose, image_id, score=0.8, names=COCO):
    keypoints = [value for x, y in skeleton(pose, names).tolist() for value in (x, y, score)]
    return {"image_id": image_id, "category_id": 1, "keypoints": keypoints}


def imported(path, content):
    path.write_text(content if isinstance(content, str) else json.dumps(content))
    seen = SimpleNamespace(options=Options(keypoints=path), picture_size=SIZE)
    poses = ImportedPose().estimate(SWING, seen)
    return joints_array(SimpleNamespace(frames=[SimpleNamespace(joints=pose) for pose in poses]))


def table(header, rows):
    return "\n".join(",".join(map(str, row)) for row in [header, *rows])


def wide(
    column="{name}_{field}", units=SIZE, fields=("x", "y", "z", "visibility"), names=MEDIAPIPE, poses=TRUTH
):
    header = [
        column.format(name=name, upper=name.upper(), number=n, ordinal=n + 1, field=field)
        for n, name in enumerate(names)
        for field in fields
    ]
    rows = (
        [
            frame,
            *(value for x, y in skeleton(pose, names) / units for value in (x, y, 0.1, 0.8)[: len(fields)]),
        ]
        for frame, pose in enumerate(poses)
    )
    return table(["frame", *header], rows)


def long(points, units=SIZE, people=(0,)):
    rows = (
        [frame, shift, point, x, y]
        for frame, pose in enumerate(TRUTH)
        for shift in people
        for point, (x, y) in zip(
            points, skeleton(pose + np.array([shift, 0]), MEDIAPIPE) / units, strict=True
        )
    )
    return table(["Frame ID", "person", "landmark", "x", "y"], rows)


def assert_true_poses(joints):
    assert joints[..., :2] == pytest.approx(TRUTH, abs=0.11)


@pytest.mark.parametrize("image_id", [lambda n: n, lambda n: n + 1, lambda n: f"take2_{n:04}.jp2"])
def test_coco_results(tmp_path, image_id):
    joints = imported(tmp_path / "k.json", [person(pose, image_id(n)) for n, pose in enumerate(TRUTH)])
    assert_true_poses(joints)
    assert np.isnan(joints[..., 2]).all() and (joints[..., 3] == 0.8).all()


def test_a_file_that_found_nobody_in_frame_0_still_counts_from_0(tmp_path):
    joints = imported(tmp_path / "k.json", [person(pose, n) for n, pose in enumerate(TRUTH)][1:])
    assert np.isnan(joints[0]).all()
    assert joints[1:, :, :2] == pytest.approx(TRUTH[1:], abs=0.11)


def test_coco_annotations_with_their_own_names_ids_size_and_flags(tmp_path):
    names = [*reversed(JOINTS), "grip"]
    people = [person(pose / 2, 900 - n, 2, names) for n, pose in enumerate(TRUTH)]
    people[3]["keypoints"][:6] = [0, 0, 0, *people[3]["keypoints"][3:5], 1]
    file = {
        "images": [
            {"id": 900 - n, "file_name": f"f{n}_jpg.rf.0a1b2.jpg", "width": 320, "height": 240}
            for n in range(len(TRUTH))
        ],
        "annotations": [*people, {"image_id": 900, "category_id": 2, "keypoints": [5, 5, 2]}],
        "categories": [{"id": 1, "keypoints": names}, {"id": 2, "keypoints": ["ball"]}],
    }
    joints = imported(tmp_path / "k.json", file)
    assert np.isnan(joints[3, -1]).all()
    assert joints[3, -3:-1, 3].tolist() == [1, 0.5]
    joints[3, -1, :2] = TRUTH[3, -1]
    assert_true_poses(joints)


@settings(max_examples=10, deadline=None, derandomize=True, database=None)
@given(seed=st.integers(0, 2**32))
def test_the_golfer_is_picked_from_a_crowd_in_any_order(tmp_path_factory, seed):
    rng = np.random.default_rng(seed)
    people = [person(pose, n, 0.5) for n, pose in enumerate(TRUTH)]
    for shift in rng.choice([-1, 1], (3, 2)) * rng.uniform(40, 200, (3, 2)):
        people += [person(pose + shift, n, 0.9) for n, pose in enumerate(TRUTH)]
    rng.shuffle(people)
    assert_true_poses(imported(tmp_path_factory.mktemp("crowd") / "k.json", people))


def test_neither_a_bystander_nor_a_joint_outside_the_picture_is_reported(tmp_path):
    poses = TRUTH.copy()
    poses[4] += (200, 0)
    poses[5, -1, 1] = SIZE[1] + 1
    unknown = np.isnan(
        imported(tmp_path / "k.json", [person(pose, n) for n, pose in enumerate(poses)])[..., 0]
    )
    assert unknown[4].all() and unknown[5, -1] and unknown.sum() == len(JOINTS) + 1


@pytest.mark.parametrize(
    "column",
    [
        "{upper}_{field}",
        "PoseLandmark.{upper}.{field}",
        "{field}_{name}",
        "{field}{number}",
        "{field}{ordinal}",
        "landmark_{number}_{field}",
    ],
)
@pytest.mark.parametrize("units", [SIZE, 1])
def test_wide_tables_in_3d(tmp_path, column, units):
    joints = imported(tmp_path / "k.csv", wide(column, units))
    assert_true_poses(joints)
    assert (joints[..., 2:] == (0.1 * SIZE[0], 0.8)).all()


def test_a_wide_table_in_2d_with_coco_numbers(tmp_path):
    joints = imported(tmp_path / "k.csv", wide("kp{number}_{field}", fields="xy", names=COCO))
    assert_true_poses(joints)
    assert np.isnan(joints[..., 2]).all() and (joints[..., 3] == 1).all()


@pytest.mark.parametrize("points", [range(33), range(1, 34), [name.upper() for name in MEDIAPIPE]])
def test_long_tables_with_two_people(tmp_path, points):
    assert_true_poses(imported(tmp_path / "k.csv", long(points, people=(-150, 0))))


def test_a_table_from_a_european_spreadsheet(tmp_path):
    assert_true_poses(imported(tmp_path / "k.csv", wide(units=1).replace(",", ";").replace(".", ",")))


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("k.json", "{", "not valid JSON"),
        ("k.json", [], "no keypoints"),
        ("k.json", {"people": []}, "annotations"),
        ("k.json", [{"image_id": 0, "keypoints": [1, 1, 1] * 18}], "54 keypoint values"),
        ("k.json", [person(TRUTH[0], "top.jpg")], "no frame number"),
        ("k.json", [person(TRUTH[0], "a1.jpg"), person(TRUTH[0], "b1.jpg")], "both frame 1"),
        ("k.json", [person(TRUTH[0], 500)], "nobody stands"),
        ("k.json", [person(pose, n) for n, pose in enumerate(np.roll(TRUTH, 25, axis=0))], "do not follow"),
        ("k.csv", "nose_x,nose_y\n1,2", "column named frame"),
        ("k.csv", "frame,nose_x,nose_y", "no rows"),
        ("k.csv", "frame,speed\n0,3", "no pose landmarks"),
        ("k.csv", "frame,nose_x\n0,3", "both an x and a y"),
        ("k.csv", "frame,x0,y0,x1,y1\n0,1,2,3,4", "not numbered as"),
        ("k.csv", "frame,nose_x,nose_y\n0.5,1,2", "line 2: frame '0.5' is not a frame number"),
        ("k.csv", "frame,nose_x,nose_y\n0,1,two", "line 2: nose_y 'two' is not a number"),
        ("k.csv", "frame,nose_x,nose_y\n0,NaN,", "no keypoints"),
        ("k.csv", "frame,x,y\n0,1,2", "column named landmark"),
        ("k.csv", "frame,name,x,y\n0,nose,1,2\n0,nose,3,4", "line 3.*twice"),
        ("k.csv", wide(units=170, poses=TRUTH - TRUTH[0, 7]), "not in metres"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 30 else "",
)
def test_bad_files_are_refused_by_name(tmp_path, name, content, message):
    with pytest.raises(HogtrackError, match=f"{name}.*{message}"):
        imported(tmp_path / name, content)


def test_a_folder_must_hold_one_file_for_the_video(tmp_path):
    with pytest.raises(HogtrackError, match=r"no swing\.json or swing\.csv"):
        keypoint_file(SAMPLE, tmp_path)
    (tmp_path / "swing.CSV").touch()
    assert keypoint_file(SAMPLE, tmp_path).name == "swing.CSV"
    (tmp_path / "swing.json").touch()
    with pytest.raises(HogtrackError, match="keep one"):
        keypoint_file(SAMPLE, tmp_path)
    with pytest.raises(HogtrackError, match="No such file"):
        read_keypoints(tmp_path / "other.csv")


def test_the_command_takes_keypoints_and_redoes_a_clip_when_they_change(tmp_path):
    swing = analyze(SAMPLE).swings[0]
    poses, out = joints_array(swing)[..., :2], tmp_path / "out"
    command = ["track", str(SAMPLE), "--out", str(out), "--data-only", "--keypoints", str(tmp_path)]
    for shift, extra in ((3, []), (6, []), (6, ["--no-refine"])):
        given = poses + shift
        given[10, 0] += 0.2 * swing.golfer_height
        people = [person(pose, frame.frame) for frame, pose in zip(swing.frames, given, strict=True)]
        (tmp_path / "swing.json").write_text(json.dumps(people))
        assert CliRunner().invoke(app, command + extra).exit_code == 0
        heads = joints_array(load(out / "swing").swings[0])[:, 0, :2]
        assert heads == pytest.approx((given if extra else poses + shift)[:, 0], abs=1)


@pytest.mark.parametrize("options", [["--pose", "keypoints"], ["--pose", "trees", "--keypoints", "."]])
def test_options_that_contradict_are_wrong_usage(tmp_path, options):
    assert CliRunner().invoke(app, ["track", str(SAMPLE), "--out", str(tmp_path), *options]).exit_code == 2
