"""The black bars that editors put about a video to change its shape. A club behind one is out of view."""

import numpy as np

from hogtrack.arrays import Flags
from hogtrack.picture import AnyPicture, Region

_SAMPLES = 192  # along each side
_BLACK = 20  # video range has black at 16
_UNEVEN = 3  # samples by which two bars may differ; a dark wall or a night sky has no twin


def between_bars(picture: AnyPicture) -> Region:
    """The part of a picture that shows the scene."""
    lit = picture.luma(Region(0, 0, picture.width, picture.height), (_SAMPLES, _SAMPLES)) > _BLACK
    (left, right), (top, bottom) = _lit_span(lit.max(axis=0)), _lit_span(lit.max(axis=1))
    across, down = picture.width / _SAMPLES, picture.height / _SAMPLES
    return Region(left * across, top * down, (right - left) * across, (bottom - top) * down)


def _lit_span(lit: Flags) -> tuple[int, int]:
    before, after = int(np.argmax(lit)), int(np.argmax(lit[::-1]))
    if not before or not after or abs(before - after) > _UNEVEN:
        return 0, _SAMPLES
    return before, _SAMPLES - after
