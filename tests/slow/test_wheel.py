"""Each way of installing gives a package that works with no checkout in sight."""

import json
import shutil
import zipfile

import pytest

from hogtrack.model_files import NAMES
from tests.slow.builds import CHECKOUT, copy_project, need_programs, new_environment, run

pytestmark = pytest.mark.slow

_TRAINING_LIBRARIES = {"distributed", "matplotlib", "numba", "scikit-image", "scikit-learn", "scipy"}


def assert_works(python, folder):
    where = "import hogtrack; print(*hogtrack.__path__)"
    package = folder / run(python, "-c", where, cwd=folder).strip()
    assert package.is_relative_to(python.parents[1])
    for name in "py.typed", "_kernels.pyi", *(f"models/{name}.npz" for name in NAMES):
        assert (package / name).is_file()
    assert not any((package.parent / name).exists() for name in ("training", "benchmarks", "tests"))
    installed = json.loads(run(python, "-m", "pip", "list", "--format=json", cwd=folder))
    assert not _TRAINING_LIBRARIES & {entry["name"].lower() for entry in installed}

    def hogtrack(*arguments):
        return run(python.with_name("hogtrack"), *arguments, cwd=folder)

    shutil.copy(CHECKOUT / "samples/swing.mp4", folder)
    hogtrack("track", "swing.mp4", "--video", "--out", "out")
    (swing,) = json.loads((folder / "out/swing/result.json").read_text())["swings"]
    for part in "hands", "club":
        assert sum(frame[part] is not None for frame in swing["frames"]) > 0.8 * len(swing["frames"])
    # These read the rest of the package's data: the tour swings, their errors, the templates and the assets.
    assert "(a tour swing)" in hogtrack("compare", "out/swing")
    assert "1 swing in 1 clip" in hogtrack("report", "out")
    assert (folder / "out/report/swing.js").is_file()
    assert "ending a swing" in hogtrack("bench", "--rounds", "1")


def test_a_wheel_from_the_sdist(builder, tmp_path):
    project = copy_project(tmp_path / "project")
    run(builder, "-m", "build", "--outdir", tmp_path, cwd=project)  # the sdist, then a wheel from it
    shutil.rmtree(project)
    (wheel,) = tmp_path.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        assert all(name.startswith("hogtrack") for name in archive.namelist())
    assert_works(new_environment(tmp_path / "environment", wheel), tmp_path)


def test_pip_install_from_git(tmp_path):
    """Of the last commit, so a file that was never added is missed here."""
    need_programs("git", packages="git")
    if not (CHECKOUT / ".git").exists():
        pytest.skip("not a git checkout")
    assert_works(new_environment(tmp_path / "environment", f"git+{CHECKOUT.as_uri()}"), tmp_path)
