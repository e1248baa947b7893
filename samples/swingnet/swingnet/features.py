"""The backbone's features of varied copies of each training swing. It is frozen, so they are made once."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
import torch
from hogtrack import HogtrackError
from hogtrack.labels import Labels, read_labels
from hogtrack.result import EVENTS
from torch import Tensor

from swingnet import files
from swingnet.crops import Crop, as_input, crop
from swingnet.network import NO_EVENT, SIZE, SwingNet, standardised
from swingnet.recorder import record

_REAL_TIME = 33  # frames from address to impact
_MOST_TURN = np.radians(5)


class Example(NamedTuple):
    """One copy of a swing: standardised (frames, 1280), and each frame's class."""

    features: Tensor
    classes: Tensor


def video_of(corpus: Path, labels: Labels) -> Path:
    return corpus / ("golfdb" if labels.set == "golfdb" else "clips") / f"{labels.clip}.mp4"


def training_clips(corpus: Path) -> list[tuple[Path, Labels]]:
    """The videos of split `train` whose impact is labelled."""
    clips = [
        (video_of(corpus, labels), labels)
        for labels in map(read_labels, sorted(corpus.glob("labels/*.json")))
        if labels.split in (None, "train") and labels.events.get("impact") is not None
    ]
    if not clips:
        raise HogtrackError(f"{corpus / 'labels'}: no labels of split train with an impact")
    return clips


def examples_of(video: Path, labels: Labels, network: SwingNet, copies: int) -> Iterator[Example]:
    """Copies of the labelled swing, sampled down to about real time. None if hogtrack does not find it."""
    impact = labels.events["impact"] or 0
    pictures = next((swing for swing in record(video) if impact in swing), None)
    if pictures is None:
        return
    crops = {frame: crop(picture) for frame, picture in pictures.items()}
    pace = (impact - (labels.events.get("address") or min(crops))) / _REAL_TIME
    random = np.random.default_rng(list(labels.clip.encode()))
    for copy in range(copies):
        stride = max(round(pace * random.uniform(0.7, 1.3)), 1)
        frames = list(crops)[random.integers(stride) :: stride]
        warp = _random_warp(random, mirrored=copy % 2 == 1)
        images = as_input([_warped(crops[frame], warp) for frame in frames])
        yield Example(standardised(network.features(images)).half(), classes_of(frames, labels, stride))


def classes_of(frames: list[int], labels: Labels, stride: int) -> Tensor:
    """Each event goes to the nearest of `frames`, unless it lies beyond them."""
    classes = torch.full((len(frames),), NO_EVENT)
    for number, name in enumerate(EVENTS):
        if (frame := labels.events.get(name)) is not None:
            distances = np.abs(np.array(frames) - frame)
            if distances.min() < stride:
                classes[distances.argmin()] = number
    return classes


def write_examples(examples: dict[str, Example]) -> None:
    tensors = {
        f"{name}/{field}": tensor
        for name, example in examples.items()
        for field, tensor in example._asdict().items()
    }
    files.write(files.features_file(), tensors)


def read_examples() -> dict[str, Example]:
    tensors = files.read(files.features_file())
    names = sorted({key.rpartition("/")[0] for key in tensors})
    return {name: Example(*(tensors[f"{name}/{field}"] for field in Example._fields)) for name in names}


def _random_warp(random: np.random.Generator, mirrored: bool) -> np.ndarray:
    turn, shear = random.uniform(-_MOST_TURN, _MOST_TURN, 2)
    linear = np.array([[np.cos(turn), -np.sin(turn + shear)], [np.sin(turn), np.cos(turn + shear)]])
    linear *= random.uniform(0.92, 1.12) * np.array([-1 if mirrored else 1, 1])
    centre = np.full(2, (SIZE - 1) / 2)
    return np.column_stack([linear, centre - linear @ centre + random.uniform(-6, 6, 2)])


def _warped(image: Crop, warp: np.ndarray) -> Crop:
    return np.asarray(cv2.warpAffine(image, warp, (SIZE, SIZE), borderMode=cv2.BORDER_REPLICATE), np.uint8)
