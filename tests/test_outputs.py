import csv
import io
import math

import av
import cv2
import numpy as np
import pytest
from results import perfect_result
from videos import SAMPLE, SAMPLE_LABELS, repeat_sample

from hogtrack.atomic import replacing
from hogtrack.errors import HogtrackError
from hogtrack.labels import read_labels
from hogtrack.output.arcs import arcs_of
from hogtrack.output.drawing import PHASE_COLOURS
from hogtrack.output.files import write_outputs
from hogtrack.output.phases import phases_of
from hogtrack.output.tables import summary_csv, tracks_csv
from hogtrack.result import EVENTS, Frame, Point, load


@pytest.fixture
def result():
    return perfect_result(read_labels(SAMPLE_LABELS))


def rows_of(table):
    return list(csv.DictReader(io.StringIO(table.decode("utf-8-sig"))))


def pixels_of(image, phase):
    return int((np.abs(image.astype(int) - PHASE_COLOURS[phase]).max(axis=2) < 35).sum())


@pytest.mark.parametrize("repeats", [1, 2])
@pytest.mark.parametrize("aspect", [1.0, 0.75])
def test_club_path_is_an_arc_about_the_hands(result, repeats, aspect):
    swing = result.swings[0]
    swing.view, swing.golfer_height, swing.pixel_aspect, swing.events = "face-on", 200, aspect, {}
    angles = np.radians([0, 15, 50, 120, 210, 280]).repeat(repeats)
    swing.frames = [
        Frame(
            n, n / 30, Point(0, 0, "seen", 1), Point(100 * math.cos(a) / aspect, 100 * math.sin(a), "seen", 1)
        )
        for n, a in enumerate(angles)
    ]
    (arc,) = arcs_of(swing, "club")
    x, y = (arc.points * [aspect, 1]).T
    assert np.hypot(x, y) == pytest.approx(100, abs=0.5)  # straight lines would sag to 71
    turns = np.degrees(np.diff(np.unwrap(np.arctan2(y, x))))
    assert -0.01 < turns.min() < turns.max() < 2


def test_club_that_points_at_the_camera_does_not_circle_the_hands(result):
    swing = result.swings[0]
    swing.golfer_height, swing.events = 200, {}
    swing.frames = [
        Frame(n, n / 30, Point(0, 0, "seen", 1), Point(x, 5, "seen", 1))
        for n, x in enumerate([-110, -50, 45, 110])
    ]
    (arc,) = arcs_of(swing, "club")
    assert arc.points[:, 1] == pytest.approx(5, abs=0.5)


def test_paths_break_at_unknown_points_and_mark_inferred_ones(result):
    frames = result.swings[0].frames
    frames[20].club, frames[30].club.state = None, "inferred"
    before, after, *_ = arcs_of(result.swings[0], "club")
    assert (before.times[-1], after.times[0]) == (frames[19].time, frames[21].time)
    assert not before.inferred.any()
    assert after.times[after.inferred] == pytest.approx(frames[30].time, abs=1 / 30)
    assert after.inferred.any()


def test_phases_with_events_missing(result):
    swing = result.swings[0]
    assert [phases_of(swing).name_at(n / 30) for n in (0, 30, 45, 60)] == [
        "Address",
        "Backswing",
        "Downswing",
        "Follow-through",
    ]
    swing.events |= dict.fromkeys(EVENTS[:4])
    assert phases_of(swing).name_at(0) == "Downswing"


def test_files_of_a_result(result, tmp_path):
    source = repeat_sample(tmp_path / "a.mp4", 1, tags={"location": "+56.3433-002.8024/"})
    with av.open(source) as container:
        assert "location" in container.metadata
    write_outputs(result, source, tmp_path, overlay=True)
    assert load(tmp_path) == result
    for name in ("paths.jpg", "sequence.jpg"):
        image = cv2.imread(str(tmp_path / name))
        assert min(pixels_of(image, "Backswing"), pixels_of(image, "Downswing")) > 1000
    with av.open(tmp_path / "overlay.mp4") as container:
        assert not [tag for tag in container.metadata if "location" in tag]
        images = [frame.to_ndarray(format="bgr24") for frame in container.decode(video=0)]
    assert (len(images), images[0].shape) == (89, (720, 540, 3))
    assert pixels_of(images[35], "Downswing") < 20 < 500 < pixels_of(images[55], "Downswing")


def test_swings_with_no_events_or_points_still_get_pictures(result, tmp_path):
    bare = perfect_result(read_labels(SAMPLE_LABELS)).swings[0]
    bare.events, bare.frames = dict.fromkeys(EVENTS), [Frame(5, 5 / 30)]
    result.swings.append(bare)
    write_outputs(result, SAMPLE, tmp_path)
    assert sorted(file.name for file in tmp_path.glob("*.jpg")) == [
        "paths-2.jpg",
        "paths.jpg",
        "sequence-2.jpg",
        "sequence.jpg",
    ]


def test_tracks_table(result):
    result.swings[0].frames[41].club = None
    row = rows_of(tracks_csv(result))[41]
    assert (row["frame"], row["event"], row["hands_state"], row["club_x"]) == ("41", "top", "seen", "")
    assert float(row["left_knee_y"]) == result.swings[0].frames[41].joints["left_knee"].y


def test_names_stay_text_in_the_summary(result):
    result.golfer, result.club = "=1+1", "3-4"
    (row,) = rows_of(summary_csv([("0012", result)]))
    assert (row["clip"], row["golfer"], row["club"]) == ("'0012", "'=1+1", "'3-4")
    assert (row["impact_frame"], row["impact_time"], row["finish_frame"]) == ("50", "1.6667", "")


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    (tmp_path / "a").write_text("old")
    with pytest.raises(HogtrackError, match="a: No space left"), replacing(tmp_path / "a") as partial:
        partial.write_text("half")
        raise OSError(28, "No space left on device")
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("a", "old")]
