"""Debian's arm64 Python with aarch64 wheels, unpacked in a folder and run by qemu-user."""

import shlex
import sys
from pathlib import Path
from typing import NamedTuple

from tests.slow.builds import run


class ArmPython(NamedTuple):
    program: Path
    include_flags: str


def install_arm_python(folder, requirements):
    root, wheels, program = folder / "root", folder / "wheels", folder / "python"
    for package in _download_packages(folder / "apt", "python3", "libpython3-dev", "libstdc++6"):
        run("dpkg-deb", "--extract", package, root, cwd=folder)
    if not (root / "lib").exists():  # newer releases keep the loader under /usr alone
        (root / "lib").symlink_to("usr/lib")
    python = (root / "usr/bin/python3").resolve()

    platforms = [f"--platform=manylinux_2_{glibc}_aarch64" for glibc in range(17, 37)]
    target = [f"--target={wheels}", f"--python-version={python.name.removeprefix('python')}", *platforms]
    run(sys.executable, "-m", "pip", "install", "--only-binary=:all:", *target, *requirements, cwd=folder)

    # With -0 this script becomes sys.executable, so child processes are emulated too.
    settings = shlex.join([f"PYTHONHOME={root / 'usr'}", f"PYTHONPATH={wheels}"])
    emulator = shlex.join(["qemu-aarch64", "-cpu", "cortex-a72", "-L", str(root)])
    program.write_text(
        f'#!/bin/sh\nexec env {settings} {emulator} -0 "$0" {shlex.quote(str(python))} -s "$@"\n'
    )
    program.chmod(0o755)
    include = root / "usr/include"
    return ArmPython(program, shlex.join([f"-I{include / python.name}", f"-idirafter{include}"]))


def _download_packages(state, *names):
    """The packages and all they depend on. apt keeps its state in `state`, so it needs no root."""
    for part in "lists", "archives":
        (state / part / "partial").mkdir(parents=True)
    (state / "status").touch()
    settings = {
        "APT::Architecture": "arm64",
        "APT::Architectures": "arm64",
        "Dir::State": state,
        "Dir::State::status": state / "status",
        "Dir::Cache": state,
    }
    apt = ["apt-get", "--yes", *(f"-o{name}={value}" for name, value in settings.items())]
    run(*apt, "update", cwd=state)
    run(*apt, "install", "--download-only", "--no-install-recommends", *names, cwd=state)
    return sorted((state / "archives").glob("*.deb"))
