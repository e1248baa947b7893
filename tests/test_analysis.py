"""`analyze` on the sample, saved in the ways that change its geometry or its timing."""

import json
import shutil
import subprocess
import sys
import threading
from fractions import Fraction

import cv2
import numpy as np
import pytest
from videos import SAMPLE, SAMPLE_LABELS, encode, repeat_sample, sample_images

from hogtrack import HogtrackError, analyze
from hogtrack.labels import read_labels

LABELS = read_labels(SAMPLE_LABELS)


def share_right(result, scale=(1, 1), shift=(0, 0)):
    """The share of the hands' and club's points from address to impact that lie where the labels say."""
    (swing,) = result.swings
    frames = {frame.frame: frame for frame in swing.frames}
    right = []
    for number in range(LABELS.events["address"], LABELS.events["impact"] + 1):
        for part in ("hands", "club"):
            point, truth = getattr(frames.get(number), part, None), getattr(LABELS.points[number], part)
            if isinstance(truth, tuple):
                found = (np.array([point.x, point.y]) - shift) / scale if point else np.inf
                right.append(np.linalg.norm(found - np.array(truth)) < 0.05 * LABELS.golfer_height)
    return np.mean(right)


@pytest.fixture(scope="module")
def clean():
    return analyze(SAMPLE)


def test_the_sample(clean):
    assert (clean.video.width, clean.video.height, clean.video.frames) == (540, 720, 89)
    assert (clean.video.path, clean.reason, clean.warnings) == (str(SAMPLE), None, [])
    assert share_right(clean) > 0.7


def test_sideways_file_needs_rotate(tmp_path, clean):
    path = encode(tmp_path / "a.mp4", [np.rot90(image) for image in sample_images()])
    assert "--rotate" in analyze(path).reason
    turned = analyze(path, rotate=90)
    assert (turned.video.width, turned.video.rotation) == (540, 90)
    assert share_right(turned) > share_right(clean) - 0.1


def test_black_bars(tmp_path, clean):
    path = encode(
        tmp_path / "a.mp4", [np.pad(image, ((0, 0), (370, 370), (0, 0))) for image in sample_images()]
    )
    assert share_right(analyze(path), shift=(370, 0)) > share_right(clean) - 0.1


def test_wide_pixels(tmp_path, clean):
    def widen(stream):
        stream.codec_context.sample_aspect_ratio = Fraction(3, 2)

    images = [cv2.resize(image, (360, 720), interpolation=cv2.INTER_AREA) for image in sample_images()]
    result = analyze(encode(tmp_path / "a.mp4", images, prepare=widen))
    assert result.swings[0].pixel_aspect == pytest.approx(1.5)
    assert share_right(result, scale=(2 / 3, 1)) > share_right(clean) - 0.1


@pytest.mark.slow
def test_4k(tmp_path, clean):
    images = [cv2.resize(image, None, fx=5, fy=5) for image in sample_images()[:65]]
    assert share_right(analyze(encode(tmp_path / "a.mp4", images)), scale=(5, 5)) > share_right(clean) - 0.1


def test_start_and_end_keep_the_frame_numbers(tmp_path):
    path = repeat_sample(tmp_path / "a.mp4", 3)
    result = analyze(path, start=89 / 30, end=177 / 30)
    (swing,) = result.swings
    assert result.video.frames == 3 * 89
    assert 89 <= swing.frames[0].frame < swing.frames[-1].frame <= 177
    assert [frame.time * 30 for frame in swing.frames] == pytest.approx(
        [f.frame for f in swing.frames], abs=0.01
    )
    with pytest.raises(HogtrackError, match="no frames from 60 s to the end"):
        analyze(path, start=60)


def test_fix_file_beside_the_video(tmp_path):
    video, fix = shutil.copy(SAMPLE, tmp_path / "a.mp4"), tmp_path / "a.fix.json"
    x, y = LABELS.points[30].club
    fix.write_text(json.dumps({"points": {"30": {"club": [x + 25, y]}, "500": {"club": "out"}}}))
    result = analyze(video)
    club = next(frame.club for frame in result.swings[0].frames if frame.frame == 30)
    assert (club.x, club.y) == pytest.approx((x + 25, y), abs=1)
    assert result.warnings == ["fixes outside every swing were not used: frames 500"]
    fix.write_text('{"points": {"30": {"club": [900, 10]}}}')
    with pytest.raises(HogtrackError, match=r"frame 30: .* outside the picture"):
        analyze(video)


@pytest.mark.parametrize(("module", "unwanted"), [("tracker", "av"), ("labels", "av"), ("cli", "numpy")])
def test_imports_stay_light(module, unwanted):
    code = f"import sys, hogtrack.{module}; print({unwanted!r} in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"


def test_reading_ahead_changes_nothing_and_leaves_no_thread_even_after_a_failure():
    def fail(share):
        raise KeyboardInterrupt

    threads = threading.active_count()
    assert analyze(SAMPLE) == analyze(SAMPLE, read_ahead=False)
    with pytest.raises(KeyboardInterrupt):
        analyze(SAMPLE, progress=fail)
    assert threading.active_count() == threads
