"""Choosing features, and reading them out of planes as training samples."""

import numpy as np

from hogtrack.arrays import Bytes, Floats, Ints
from hogtrack.trees import Window
from training.boosting import Samples


def scatter_places(
    groups: list[tuple[range, int, float]], reach: tuple[int, int], rng: np.random.Generator
) -> Ints:
    """Distinct rows of plane, dy and dx. A group is its planes, how many to draw, and their spread."""
    places = []
    for planes, count, spread in groups:
        offsets = np.rint(rng.normal(0, spread, (count, 2))).astype(int)
        drawn = np.column_stack([rng.choice(planes, count), offsets])
        places += [
            drawn[(np.abs(offsets) <= reach).all(axis=1)],
            np.array([(plane, 0, 0) for plane in planes]),
        ]
    return np.unique(np.concatenate(places), axis=0)


def read_cells(planes: Bytes, cells: Floats | Ints, places: Ints) -> Bytes:
    """A row of features for each row (x, y) of `cells`, as the trees read them in place."""
    _, rows, columns = planes.shape
    starts = cells[:, 1].astype(int) * columns + cells[:, 0].astype(int)
    return planes.take(starts[:, None] + places @ (rows * columns, columns, 1))


def within(window: Window, cells: Floats) -> Floats:
    """Those rows (x, y) of `cells` that lie in the window."""
    return cells[((cells >= window[:2]) & (cells < window[2:])).all(axis=1)]


class Collector:
    """Gathers samples from one take."""

    def __init__(self, places: Ints) -> None:
        self._places = places
        self._parts = [Samples.empty(len(places))]

    def add_cells(self, planes: Bytes, cells: Floats, positive: bool, weight: float) -> None:
        """Add the features about each row (x, y) of `cells`."""
        self.add(read_cells(planes, cells, self._places), positive, weight)

    def add(self, features: Bytes, positive: bool, weight: float) -> None:
        self._parts.append(
            Samples(features, np.full(len(features), positive), np.full(len(features), weight))
        )

    def samples(self) -> Samples:
        return Samples(*(np.concatenate(column) for column in zip(*self._parts, strict=True)))
