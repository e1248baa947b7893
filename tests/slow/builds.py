"""Building and running copies of the project, away from the checkout's own extension."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).parents[2]
_SOURCES = ["cext", "hogtrack", "samples", "tests"]
_FILES = ["LICENSE", "MANIFEST.in", "README.md", "pyproject.toml", "setup.py"]


def run(*command, cwd, **environment):
    """The command's output. It must succeed."""
    inherited = {
        name: value for name, value in os.environ.items() if name not in ("PYTHONPATH", "HOGTRACK_ISA")
    }
    done = subprocess.run(command, cwd=cwd, env=inherited | environment, capture_output=True, text=True)
    assert done.returncode == 0, f"{command} failed:\n{done.stdout[-6000:]}\n{done.stderr[-6000:]}"
    return done.stdout


def need_programs(*programs, packages):
    if not all(shutil.which(program) for program in programs):
        pytest.skip(f"needs the Debian packages {packages}")


def new_environment(folder, *requirements):
    """The Python of a new virtual environment that holds only the requirements."""
    run(sys.executable, "-m", "venv", folder, cwd=folder.parent)
    run(folder / "bin/python", "-m", "pip", "install", "--no-compile", *requirements, cwd=folder)
    return folder / "bin/python"


def copy_project(folder):
    built = shutil.ignore_patterns("*.so", "_kernels.c", "__pycache__")
    for name in _SOURCES:
        shutil.copytree(CHECKOUT / name, folder / name, ignore=built)
    for name in _FILES:
        shutil.copy(CHECKOUT / name, folder)
    return folder


def build_in_place(builder, folder, **environment):
    """Copy the project to `folder`, build it there, and return the extension."""
    # egg_info declares the plugins' entry points.
    run(builder, "setup.py", "egg_info", "build_ext", "--inplace", cwd=copy_project(folder), **environment)
    (extension,) = (folder / "hogtrack").glob("_kernels*.so")
    return extension


def run_tests(python, folder, *paths, **environment):
    """Run quick tests in a built copy, having checked that they will import its extension."""
    where = "from hogtrack import _kernels; print(_kernels.__file__)"
    assert Path(run(python, "-c", where, cwd=folder, **environment).strip()).is_relative_to(folder)
    # Without capture of the file descriptors, a sanitizer's last words reach us.
    run(python, "-m", "pytest", "--capture=sys", "-q", *paths, cwd=folder, **environment)
