"""Progress bars that leave no trace, and stay out of log files."""

import sys
from collections.abc import Iterable
from typing import TypeVar

from rich.progress import track

T = TypeVar("T")


def with_progress(items: Iterable[T], title: str, count: int | None = None) -> Iterable[T]:
    """The items, with a bar if there is a title and a terminal."""
    return track(items, title, count, transient=True) if title and sys.stdout.isatty() else items
