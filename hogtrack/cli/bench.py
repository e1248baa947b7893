"""`hogtrack bench`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from hogtrack.cli.terminal import reporting_errors, say

_SAMPLE = Path(__file__).parents[1] / "bench/swing.mp4"


def bench(
    video: Annotated[
        Path | None,
        typer.Argument(metavar="VIDEO", help="A swing from your camera.  [default: a rendered one]"),
    ] = None,
    height: Annotated[
        int | None, typer.Option(min=120, max=4320, metavar="PIXELS", help="Scale the frames to this height.")
    ] = None,
    rounds: Annotated[int, typer.Option(min=1, metavar="N", help="How often to play it.")] = 5,
) -> None:
    """Measure live tracking on this machine: start-up, memory, and the time that a frame takes."""
    with reporting_errors():
        size, figures = _measure(video or _SAMPLE, height, rounds)
    _print(size, figures)


def _measure(video: Path, height: int | None, rounds: int) -> tuple[str, dict[str, Any]]:
    import json
    import subprocess
    import sys

    # Started before this process grows, since a child's peak memory counts its parent's.
    command = [sys.executable, "-P", "-m", "hogtrack.bench.probe"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as probe:
        from hogtrack.bench.camera import play

        assert probe.stdin
        for _ in range(rounds):
            for header, frame in play(video, height):
                probe.stdin.writelines([json.dumps(header).encode() + b"\n", frame])
        return f"{header[2]}x{header[3]}", json.loads(probe.communicate()[0])


def _print(size: str, figures: dict[str, Any]) -> None:
    import platform
    from importlib.metadata import packages_distributions

    import numpy as np

    from hogtrack import _kernels
    from hogtrack.bench.camera import EMPTY, STILL, TRACKING
    from hogtrack.bench.probe import ENDING, FINDING
    from hogtrack.model_files import NAMES, SHIPPED

    libraries = sorted(packages_distributions().keys() & set(figures["imported"]) - {"hogtrack"})
    sizes = {name: (SHIPPED / f"{name}.npz").stat().st_size for name in NAMES}
    say(f"Machine      {platform.machine()}, {_kernels.instruction_set()} kernels, I420 frames of {size}")
    say(f"Imports      {', '.join(libraries)}")
    say(f"Start-up     {figures['start_up']:.2f} s, with the models")
    say(f"Peak memory  {figures['peak'] / 1e6:.0f} MB")
    say(f"Models       {sum(sizes.values()) / 1e6:.1f} MB")
    say("             " + ", ".join(f"{name} {count / 1e3:.0f} kB" for name, count in sizes.items()))
    say()
    say(f"{'ms a push':22}{'pushes':>8}{'mean':>8}{'median':>8}{'99%':>8}{'most':>8}")
    for state in (EMPTY, FINDING, TRACKING, ENDING, STILL):
        if times := figures["pushes"].get(state):
            cells = (np.mean(times), *np.percentile(times, (50, 99, 100)))
            say(f"{state:22}{len(times):8}" + "".join(f"{1000 * cell:8.2f}" for cell in cells))
        else:
            say(f"{state:22}{'not seen':>8}")
