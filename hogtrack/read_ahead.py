"""Making the next item in a second thread while the caller works on this one."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import TypeVar

T = TypeVar("T")


@contextmanager
def reading_ahead(items: Iterator[T]) -> Iterator[Iterator[T]]:
    """The same items, none of which may be None. The thread has ended by the time the block is left."""

    def one_ahead() -> Iterator[T]:
        coming = thread.submit(next, items, None)
        while (item := coming.result()) is not None:
            coming = thread.submit(next, items, None)
            yield item

    with ThreadPoolExecutor(1) as thread:
        yield one_ahead()
