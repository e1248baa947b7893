"""A wheel built from the sdist works with no checkout in sight."""

import json
import shutil
import zipfile

import pytest

from hogtrack.model_files import NAMES
from tests.slow.builds import CHECKOUT, copy_project, new_environment, run

pytestmark = pytest.mark.slow


def test_a_wheel_from_the_sdist_tracks_the_sample(builder, tmp_path):
    project = copy_project(tmp_path / "project")
    run(builder, "-m", "build", "--outdir", tmp_path, cwd=project)  # the sdist, then a wheel from it
    shutil.rmtree(project)
    (wheel,) = tmp_path.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        assert {f"hogtrack/models/{name}.npz" for name in NAMES} <= set(archive.namelist())
        assert all(name.startswith("hogtrack") for name in archive.namelist())

    command = new_environment(tmp_path / "environment", wheel).with_name("hogtrack")
    shutil.copy(CHECKOUT / "samples/swing.mp4", tmp_path)
    run(command, "track", "swing.mp4", "--video", "--out", "out", cwd=tmp_path)
    (swing,) = json.loads((tmp_path / "out/swing/result.json").read_text())["swings"]
    for part in "hands", "club":
        assert sum(frame[part] is not None for frame in swing["frames"]) > 0.8 * len(swing["frames"])
