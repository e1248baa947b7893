"""The sample renderer: its labels agree with its pixels, and a seed fixes both."""

import json
from dataclasses import replace
from pathlib import Path

import av
import numpy as np
import pytest

from samples.render import Clip, Options
from samples.render.__main__ import main

TINY = Options(view="face-on", size=(160, 160), fps=5)
SAMPLES = Path(__file__).parent.parent / "samples"


@pytest.fixture(scope="module")
def clip() -> Clip:
    return Clip(TINY)


@pytest.fixture(scope="module")
def labels(clip: Clip) -> dict:
    return clip.labels("tiny")


def test_labelled_points_lie_on_the_golfer(clip: Clip, labels: dict) -> None:
    backdrop = 255 * clip.scene.backdrop.clip(0) ** (1 / 2.2)
    for event in "address", "top":
        index = labels["events"][event]
        change = np.abs(clip.frame(index) - backdrop).max(axis=2)
        points = labels["points"][str(index)]
        for x, y in np.rint([points["club"], points["hands"], *points["joints"].values()]).astype(int):
            assert change[y - 1 : y + 2, x - 1 : x + 2].max() > 20
        assert np.median(change) < 3


def test_a_seed_fixes_the_picture(clip: Clip) -> None:
    picture = clip.frame(4)
    assert np.array_equal(picture, Clip(TINY).frame(4))
    assert not np.array_equal(picture, Clip(replace(TINY, seed=1)).frame(4))


def test_a_left_hander_is_mirrored_with_sides_swapped(labels: dict, tmp_path: Path) -> None:
    options = ["--view", "face-on", "--handedness", "left", "--size", "160", "160", "--fps", "1"]
    main([str(tmp_path), "--count", "1", *options])
    left = json.loads((tmp_path / "labels" / "r000.json").read_text())
    x, y = labels["points"]["0"]["joints"]["left_knee"]
    assert left["points"]["0"]["joints"]["right_knee"] == pytest.approx([160 - x, y], abs=0.11)
    with av.open(str(tmp_path / "clips" / "r000.mp4")) as video:
        assert len(list(video.decode(video=0))) == left["frames"]


def test_the_sample_matches_its_labels() -> None:
    sample = json.loads((SAMPLES / "swing.json").read_text())
    with av.open(str(SAMPLES / "swing.mp4")) as video:
        stream = video.streams.video[0]
        codec = stream.codec_context
        assert (codec.width, codec.height) == (sample["width"], sample["height"])
        assert stream.frames == sample["frames"] == len(sample["points"])
    events = [frame for frame in sample["events"].values() if frame is not None]
    assert len(events) == 7 and events == sorted(set(events))
    assert all(points["club"] != "out" for points in sample["points"].values())


@pytest.mark.parametrize("arguments", [["--size", "101", "100"], ["--fps", "0"], ["--count", "0"]])
def test_bad_options_are_usage_errors(arguments: list[str], tmp_path: Path) -> None:
    with pytest.raises(SystemExit, match="2"):
        main([str(tmp_path / "swing.mp4"), *arguments])
