"""From a swing's features to the frames of its eight events."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from swingnet.network import CLASSES, NO_EVENT, WINDOW, Sequencer, standardised

_STRIDES = (1, 2, 3, 4, 6, 8, 11, 16)
_FEWEST_FRAMES = 40  # a swing with its margins is no shorter in real time


class Found(NamedTuple):
    """An event's index among the swing's frames, and its probability there."""

    place: int
    probability: float


@torch.inference_mode()
def find_events(sequencer: Sequencer, features: Tensor) -> list[Found]:
    """The network knows real time only, so slow motion is read at the stride that it is surest of."""
    features = standardised(features)
    strides = [stride for stride in _STRIDES if stride == 1 or len(features) >= stride * _FEWEST_FRAMES]
    readings = [in_order(_at_stride(sequencer, features, stride)) for stride in strides]
    return max(readings, key=lambda events: sum(event.probability for event in events))


def in_order(probabilities: np.ndarray) -> list[Found]:
    """The likeliest frames of (frames, 9) that keep the events in order."""
    totals = np.log(probabilities[:, :NO_EVENT].T + 1e-9)
    for event in range(1, NO_EVENT):
        totals[event] += np.maximum.accumulate(totals[event - 1])
    found, last = [], len(probabilities) - 1
    for event in reversed(range(NO_EVENT)):
        last = int(totals[event, : last + 1].argmax())
        found.append(Found(last, float(probabilities[last, event])))
    return found[::-1]


def _at_stride(sequencer: Sequencer, features: Tensor, stride: int) -> np.ndarray:
    """Every frame's probabilities, from `stride` interleaved sequences."""
    probabilities = torch.empty(len(features), CLASSES)
    for first in range(stride):
        probabilities[first::stride] = _in_windows(sequencer, features[first::stride])
    # Neighbours come from different sequences, each with its own peak: the event is amid those.
    reach = stride // 2
    return torch.avg_pool1d(probabilities.T, 2 * reach + 1, 1, reach, count_include_pad=False).T.numpy()


def _in_windows(sequencer: Sequencer, features: Tensor) -> Tensor:
    """The mean over overlapping windows, so that no event is seen only at a window's edge."""
    last = max(len(features) - WINDOW, 0)
    starts = [*range(0, last, WINDOW // 4), last]
    windows = sequencer(torch.stack([features[start : start + WINDOW] for start in starts])).softmax(2)
    sums = torch.zeros(len(features), CLASSES)
    for start, window in zip(starts, windows, strict=True):
        sums[start : start + WINDOW] += window
    return sums / sums.sum(1, keepdim=True)
