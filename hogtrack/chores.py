"""Work that is due only now and then, cut into short turns so that no frame waits long for it."""

from collections.abc import Generator
from typing import TypeVar

T = TypeVar("T")

# Each `yield` ends a turn. Turns are counted and not timed, so results are the same on any machine.
Chore = Generator[None, None, T]


def at_once(chore: Chore[T]) -> T:
    """Take all of a chore's turns, and return its result."""
    while True:
        try:
            next(chore)
        except StopIteration as done:
            return done.value
