"""Runs in the peers' environment. Each line of input names a peer and a file of RGB frames; the answer is
its processor seconds for one frame. Each is spared its set-up and its first call."""

import json
import sys
import time
from functools import partial
from pathlib import Path

import cv2
import mediapipe
import numpy as np
import torch
from torch import nn

sys.path.insert(0, str(Path(__file__).parents[1] / "samples/swingnet"))
from swingnet.network import SwingNet

torch.set_num_threads(1)
cv2.setNumThreads(1)


def with_stock_layers(module):
    """The backbone as its paper gives it: each convolution plain, and followed by its batch normalisation."""
    for name, part in module.named_children():
        if isinstance(part, nn.Conv2d):
            sizes = part.in_channels, part.out_channels, part.kernel_size, part.stride, part.padding
            plain = nn.Conv2d(*sizes, groups=part.groups, bias=False)
            setattr(module, name, nn.Sequential(plain, nn.BatchNorm2d(part.out_channels)))
        else:
            with_stock_layers(part)
    return module


# Both are untrained, which takes as long. The plugin's network is tuned for one core; see its source.
TUNED, STOCK = SwingNet(), with_stock_layers(SwingNet().backbone.layers).eval()


def stock(images):
    return TUNED.sequencer(STOCK(images.contiguous()).mean((2, 3))[None])


def blazepose(frames):
    with mediapipe.solutions.pose.Pose(model_complexity=1) as pose:
        pose.process(frames[0])
        started = time.process_time()
        for frame in frames[1:]:
            pose.process(frame)
        return (time.process_time() - started) / (len(frames) - 1)


@torch.inference_mode()
def swingnet(network, frames):
    """The network alone: finding, cropping and scaling the golfer are not counted."""
    small = np.array([cv2.resize(frame, (160, 160)) for frame in frames])
    images = torch.from_numpy(small).permute(0, 3, 1, 2) / 255
    network(images)
    started = time.process_time()
    network(images)
    return (time.process_time() - started) / len(frames)


if __name__ == "__main__":
    peers = {"SwingNet": partial(swingnet, stock), "SwingNet, tuned": partial(swingnet, TUNED)}
    peers["BlazePose"] = blazepose
    for line in sys.stdin:
        name, file = json.loads(line)
        print(peers[name](np.load(file)), flush=True)
