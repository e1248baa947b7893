"""Trains the LSTM on cached features."""

from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor, nn

from swingnet.features import Example
from swingnet.network import CLASSES, NO_EVENT, WINDOW, Sequencer

_BATCH = 24
_RATE = 0.001
_NO_EVENT_WEIGHT = 0.1
_DROPOUT = 0.3


def train(sequencer: Sequencer, examples: list[Example], steps: int) -> Iterator[float]:
    """Train in place, and yield each step's loss."""
    random = np.random.default_rng(0)
    weights = torch.ones(CLASSES)
    weights[NO_EVENT] = _NO_EVENT_WEIGHT
    optimizer = torch.optim.Adam(sequencer.parameters(), _RATE)
    schedule = torch.optim.lr_scheduler.MultiStepLR(optimizer, [steps * 5 // 7], 0.1)
    for _ in range(steps):
        windows = [_window(examples[index], random) for index in random.integers(len(examples), size=_BATCH)]
        features, classes = map(torch.stack, zip(*windows, strict=True))
        # A window loses the same features in every frame, as if it showed another golfer.
        kept = nn.functional.dropout(torch.ones_like(features[:, :1]), _DROPOUT)
        loss = nn.functional.cross_entropy(sequencer(features * kept).transpose(1, 2), classes, weights)
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        schedule.step()
        yield loss.item()


def _window(example: Example, random: np.random.Generator) -> tuple[Tensor, Tensor]:
    """From a random start, looping at the end, so that a frame's place in the window tells nothing."""
    length = len(example.classes)
    frames = (torch.arange(WINDOW) + int(random.integers(length))) % length
    return example.features[frames].float(), example.classes[frames]
