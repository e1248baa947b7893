"""The network. It needs only torch, so that it can be timed without hogtrack."""

import torch
from torch import Tensor, nn

from swingnet.mobilenet import FEATURES, MobileNetV2

SIZE = 160
WINDOW = 64
NO_EVENT = 8  # the class after the eight events
CLASSES = 9

_HIDDEN = 256
_BATCH = 8  # frames; the maps of a larger batch fall out of the CPU's cache


def standardised(features: Tensor) -> Tensor:
    """One swing's (frames, 1280), less their mean and over their spread.

    Frozen features mostly describe the golfer and the scenery. This leaves what changes in the swing.
    """
    change = features - features.mean(0)
    return change / (change.square().mean().sqrt() + 1e-6)


class Sequencer(nn.Module):
    """The part that is trained. Maps standardised (windows, frames, 1280) to (windows, frames, 9) logits."""

    def __init__(self) -> None:
        super().__init__()
        self.lstm = nn.LSTM(FEATURES, _HIDDEN, batch_first=True, bidirectional=True)
        self.classes = nn.Linear(2 * _HIDDEN, CLASSES)
        nn.init.xavier_uniform_(self.classes.weight)

    def forward(self, windows: Tensor) -> Tensor:
        return self.classes(self.lstm(windows)[0])


class SwingNet(nn.Module):
    """Maps normalised RGB (frames, 3, 160, 160) to (frames, 9) logits, in windows that do not overlap."""

    def __init__(self) -> None:
        super().__init__()
        self.backbone = MobileNetV2()
        self.sequencer = Sequencer()
        self.eval()

    @torch.inference_mode()
    def features(self, images: Tensor) -> Tensor:
        return torch.cat([self.backbone(batch) for batch in images.split(_BATCH)])

    @torch.inference_mode()
    def forward(self, images: Tensor) -> Tensor:
        windows = standardised(self.features(images)).split(WINDOW)
        return torch.cat([self.sequencer(window[None])[0] for window in windows])
