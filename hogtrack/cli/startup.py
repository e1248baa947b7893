"""Loading the heavy libraries, which takes as long as tracking a short clip."""

import gc
import os
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def quick_imports() -> Iterator[None]:
    """Wrap a command's first imports of NumPy and OpenCV in this."""
    # Their pools of threads only spin: the arrays are small, and the cores go to whole clips.
    for variable in ("OPENBLAS_NUM_THREADS", "OPENCV_FOR_THREADS_NUM"):
        os.environ.setdefault(variable, "1")
    # Modules are never garbage, so the collector is kept from them: now, later, and at exit.
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()
