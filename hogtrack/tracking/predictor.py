"""The paper's trajectory predictor."""

from collections.abc import Sequence

import numpy as np

from hogtrack import _kernels


def predict(trail: Sequence[tuple[float, float, float]], time: float) -> tuple[float, float]:
    """Where the least-squares parabola through the last four points (time, x, y) is at `time`.

    With two points it is a line, and with one a point.
    """
    return _kernels.predict(np.array(trail[-4:], np.float64).reshape(-1, 3), time)
