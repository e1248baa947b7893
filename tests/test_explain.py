"""`hogtrack explain`."""

import cv2
import numpy as np
import pytest
from typer.testing import CliRunner
from videos import SAMPLE, SAMPLE_LABELS

from hogtrack import Options
from hogtrack.cli import app
from hogtrack.explain import panels
from hogtrack.explain.sheet import draw_sheet
from hogtrack.explain.sighting import sight
from hogtrack.explain.views import CLUB
from hogtrack.features.channels import CELL
from hogtrack.labels import read_labels
from hogtrack.model_files import load_models
from hogtrack.tracking.candidates import HEAD_WINDOW
from hogtrack.video import VideoFile, write_video

LABELS = read_labels(SAMPLE_LABELS)


def explain(video, frame, out):
    return CliRunner().invoke(app, ["explain", str(video), "--frame", str(frame), "--out", str(out)])


@pytest.fixture
def seen():
    with VideoFile(SAMPLE) as video:
        return sight(video, 30, Options())


@pytest.mark.parametrize("frame", [0, 1, 46, LABELS.frames - 1])
def test_any_frame_gives_a_sheet(tmp_path, frame):
    ran, sheet = explain(SAMPLE, frame, tmp_path / "new"), tmp_path / "new" / f"swing-frame-{frame}.png"
    assert (ran.exit_code, ran.output.strip()) == (0, str(sheet))
    assert cv2.imread(str(sheet)).shape == (1460, 1744, 3)


def test_what_is_drawn_belongs_to_that_frame(seen):
    placement = seen.moment.ticks[0].placement
    truths = [placement.to_cells(np.array(LABELS.points[number].club)) for number in range(26, 31)]
    assert np.abs(np.vstack([seen.trails[1][:, 1:], seen.chosen[1, :2]]) - truths).max() < 2
    x, y = (truths[-1] * CELL).astype(int)
    heat = panels.score_map(seen, load_models()["head"][0], HEAD_WINDOW, CLUB)
    assert heat[y, x, 2] > 230 > heat[y, x + 40, 2]
    assert tuple(panels.candidates(seen)[y, x]) == CLUB


def test_a_frame_with_no_points_is_drawn_too(seen):
    with_points = draw_sheet(seen, load_models(), np.eye(3, 4))
    seen.chosen[:] = np.nan
    assert draw_sheet(seen, load_models(), np.eye(3, 4))[:4] == with_points[:4] == b"\x89PNG"


def test_what_cannot_be_explained_is_said(tmp_path):
    empty = tmp_path / "empty.mp4"
    write_video(empty, [(np.full((120, 160, 3), 90, np.uint8), i / 30) for i in range(3)], (160, 120), 30)
    for video, frame, cause in (
        (SAMPLE, LABELS.frames, f"its frames are 0 to {LABELS.frames - 1}"),
        (empty, 2, "no golfer"),
        (tmp_path / "absent.mp4", 0, "No such file"),
    ):
        ran = explain(video, frame, tmp_path / "out")
        assert ran.exit_code == 1 and cause in ran.output
    assert explain(SAMPLE, -1, tmp_path / "out").exit_code == 2 and not (tmp_path / "out").exists()
