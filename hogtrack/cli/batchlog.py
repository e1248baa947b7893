"""What `hogtrack track` shows: a few lines for each clip, a bar on a terminal, and the closing table."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Self

from hogtrack.batch.clips import Clip, Failure
from hogtrack.batch.job import Done, Outcome
from hogtrack.cli.terminal import counted, printable, say, warn

if TYPE_CHECKING:
    from rich.progress import Progress


class BatchLog:
    def __init__(self, clips: Sequence[Clip], failures: Sequence[Failure]) -> None:
        self.done: list[Done] = []
        self.failures: list[Failure] = []
        self._early_failures = failures
        self._inputs = len(clips) + len(failures)
        # Time goes with a file's size far more than with the count of files.
        self._weights = {clip.path.absolute(): _size(clip.path) + 1 for clip in clips}
        self._left = sum(self._weights.values())
        self._bar = _new_bar() if sys.stderr.isatty() else None

    def __enter__(self) -> Self:
        if self._bar:
            self._task = self._bar.add_task(self._count(), total=self._left)
            self._bar.start()
        for failure in self._early_failures:
            self.add(failure)
        return self

    def __exit__(self, *_: object) -> None:
        if self._bar:
            self._bar.stop()

    def show_share(self, share: float) -> None:
        """Show how far a lone clip has come."""
        if self._bar:
            self._bar.update(self._task, completed=share * self._left)

    def add(self, outcome: Outcome) -> None:
        weight = self._weights.get(outcome.path.absolute(), 0)
        if isinstance(outcome, Failure):
            self.failures.append(outcome)
            say(f"hogtrack: {outcome.message}", error=True)
        else:
            self.done.append(outcome)
            _print_done(outcome)
        if isinstance(outcome, Failure) or outcome.reused:
            # These took no time, so they leave the total and do not flatter the speed.
            self._left -= weight
            weight = 0
        if self._bar:
            self._bar.update(self._task, advance=weight, total=self._left, description=self._count())

    def print_closing(self) -> None:
        """The totals and what failed, unless there was only one input, whose line says it all."""
        if self._inputs < 2:
            return
        swings = sum(len(done.swings) for done in self.done)
        empty = sum(not done.swings for done in self.done)
        say()
        say(
            f"{counted(swings, 'swing')} in {counted(len(self.done), 'clip')}"
            f" ({empty} with no swing), {len(self.failures)} failed"
        )
        rows = sorted((printable(str(f.path)), f.message.removeprefix(f"{f.path}: ")) for f in self.failures)
        width = max((len(name) for name, _ in rows), default=0)
        for name, cause in [("Failed", "Cause"), *rows] if rows else []:
            say(f"{name:<{max(width, 6)}}  {cause}", error=True)

    def _count(self) -> str:
        return f"{len(self.done) + len(self.failures)} of {self._inputs}"


def _new_bar() -> "Progress":
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn, TimeRemainingColumn

    return Progress(
        TextColumn("{task.description}"),
        BarColumn(),
        TimeRemainingColumn(),
        TextColumn("left"),
        console=Console(stderr=True, soft_wrap=True),
        speed_estimate_period=600,
        transient=True,
        redirect_stdout=sys.stdout.isatty(),
    )


def _print_done(done: Done) -> None:
    found = counted(len(done.swings), "swing") if done.swings else "no swing"
    say(f"{done.path}: {found}{' (up to date)' if done.reused else ''} -> {done.folder}")
    for number, (swing, *measures) in enumerate(done.swings, 1):
        say(f"  swing {number}: {swing}")
        for line in measures:
            say(f"    {line}")
    if done.reason:
        say(f"  {done.reason}")
    warn(f"{done.path}: {warning}" for warning in done.warnings)


def _size(path: Path) -> int:
    return os.path.getsize(path) if os.path.isfile(path) else 0
