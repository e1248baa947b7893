"""The parts on their own, and the examples in samples/ that use them."""

import subprocess
import sys

import cv2
import numpy as np
import pytest
from videos import SAMPLE, SAMPLE_LABELS, sample_images

from hogtrack import load, parts
from hogtrack.labels import read_labels

LABELS = read_labels(SAMPLE_LABELS)


def example(name, *arguments):
    command = [sys.executable, SAMPLE.with_name(name), *arguments]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def test_channels_show_an_edge_in_its_own_orientation():
    image = np.zeros((43, 62), np.uint8)
    image[:, 30:] = 200
    channels = parts.acf_channels(image)
    assert channels.shape == (10, 10, 15) and (channels[1:3] == 128).all()
    assert channels[3:5, :, 7].all() and not channels[5:].any()
    with pytest.raises(ValueError, match="at least 4x4"):
        parts.acf_channels(image[:3])


def test_the_detector_takes_a_plain_image():
    x, y, width, height = LABELS.body
    stance, score = parts.detect_golfers(sample_images()[0][..., ::-1])[0]
    assert score > 0 and stance.distance(parts.Stance(x + width / 2, y + height / 2, height)) < 0.15


@pytest.mark.parametrize(("side", "cell", "length"), [(63, 9, 2594), (48, 8, 1802)])
def test_the_descriptor_is_the_papers(side, cell, length):
    now, before = (parts.hog(image[300:, 200:, 1][:side, :side], cell) for image in sample_images()[30:32])
    one = parts.descriptor(now, before, (3, 4))
    assert one.tolist() == [*now.ravel(), *(now - before).ravel(), 3, 4] and len(one) == length
    assert (parts.descriptor(np.array([before, now]), before, [(0, 0), (3, 4)])[1] == one).all()


@pytest.mark.parametrize("target", ["hands", "club"])
def test_a_recogniser_prefers_its_target_to_the_scenery(target):
    model = parts.Recogniser(target)
    scale, side = model.golfer_height / LABELS.golfer_height, model.patch // model.cell - 1
    grey = cv2.resize(sample_images()[15][..., 1], None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    truth = np.multiply(getattr(LABELS.points[15], target), scale)
    corners = np.rint(([truth, truth - (0, 150), (50, 350)] - np.float64(model.patch / 2)) / model.cell)
    patches = np.array([parts.hog(grey, model.cell)[y:, x:][:side, :side] for x, y in corners.astype(int)])
    scores = model.log_odds(parts.descriptor(patches, patches, (0, 0)))
    assert scores[0] > max(scores[1:]) + 3
    with pytest.raises(ValueError, match=f"{model.patch} pixels"):
        model.log_odds(np.zeros((1, 10)))


def test_the_predictor_continues_a_parabola():
    assert parts.predict([(t, t * t, 2 * t) for t in range(6)], 7) == pytest.approx((49, 14))


def test_the_hog_example_draws_edges_where_they_are(tmp_path):
    image = np.zeros((120, 120), np.uint8)
    image[:, 66:] = 255
    cv2.imwrite(str(tmp_path / "edge.png"), image)
    assert "9x9 blocks of 36" in example("hog_of_image.py", tmp_path / "edge.png", tmp_path / "hog.png")
    glyphs = cv2.imread(str(tmp_path / "hog.png"), cv2.IMREAD_GRAYSCALE)
    assert set(np.nonzero(glyphs)[1] // 12) == {5} and glyphs.any(axis=1).all()


def test_the_assembled_tracker_follows_the_hands_through_the_takeaway():
    rows = np.loadtxt(example("paper_tracker.py", SAMPLE).splitlines(), int)
    takeaway = [row for row in rows if LABELS.events["address"] <= row[0] <= LABELS.events["toe_up"]]
    misses = [np.hypot(*(point - np.array(LABELS.points[number].hands))) for number, *point in takeaway]
    assert len(misses) > 10 and np.median(misses) < 0.05 * LABELS.golfer_height


def test_the_camera_loop_saves_each_swing(tmp_path):
    example("camera_loop.py", SAMPLE, tmp_path)
    (folder,) = tmp_path.iterdir()
    assert abs(load(folder).swings[0].events["impact"].frame - LABELS.events["impact"]) <= 1
