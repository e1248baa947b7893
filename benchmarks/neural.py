"""Runs in the peers' environment. Each line of input names a peer and a file of RGB frames; the answer is
its processor seconds for one frame. Both are spared their set-up and their first frame."""

import json
import sys
import time
from pathlib import Path

import cv2
import mediapipe
import numpy as np
import torch

sys.path.insert(0, str(Path(__file__).parents[1] / "samples/swingnet"))
from swingnet.network import SwingNet

torch.set_num_threads(1)
cv2.setNumThreads(1)
NETWORK = SwingNet().eval()  # untrained, which takes as long


def blazepose(frames):
    with mediapipe.solutions.pose.Pose(model_complexity=1) as pose:
        pose.process(frames[0])
        started = time.process_time()
        for frame in frames[1:]:
            pose.process(frame)
        return (time.process_time() - started) / (len(frames) - 1)


@torch.inference_mode()
def swingnet(frames):
    """The network alone: finding, cropping and scaling the golfer are not counted."""
    small = np.array([cv2.resize(frame, (160, 160)) for frame in frames])
    images = torch.from_numpy(small).permute(0, 3, 1, 2) / 255
    NETWORK(images[:1])
    started = time.process_time()
    NETWORK(images)
    return (time.process_time() - started) / len(frames)


if __name__ == "__main__":
    for line in sys.stdin:
        name, file = json.loads(line)
        print({"BlazePose": blazepose, "SwingNet": swingnet}[name](np.load(file)), flush=True)
