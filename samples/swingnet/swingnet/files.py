"""Where the trained weights and the cached features are kept."""

import os
from pathlib import Path

from hogtrack import HogtrackError
from platformdirs import user_cache_path
from safetensors import SafetensorError
from safetensors.torch import load_file, save
from torch import Tensor

from swingnet.network import SwingNet

_HOW_TO_TRAIN = "run `python -m swingnet features CORPUS`, then `python -m swingnet train`"


def _home() -> Path:
    return Path(os.environ.get("SWINGNET_HOME") or user_cache_path("hogtrack-swingnet"))


def weights_file() -> Path:
    return _home() / "swingnet.safetensors"


def features_file() -> Path:
    return _home() / "features.safetensors"


def write(file: Path, tensors: dict[str, Tensor]) -> None:
    """The file appears whole or not at all."""
    partial = file.with_suffix(".partial")
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        partial.write_bytes(save({name: tensor.contiguous() for name, tensor in tensors.items()}))
        partial.replace(file)
    except OSError as error:
        raise HogtrackError(f"{file}: {error.strerror}") from error


def read(file: Path) -> dict[str, Tensor]:
    if not file.is_file():
        raise HogtrackError(f"{file} is missing: {_HOW_TO_TRAIN}")
    try:
        return load_file(file)
    except (OSError, SafetensorError) as error:
        raise HogtrackError(f"{file} cannot be read ({error}): {_HOW_TO_TRAIN}") from error


def read_network(file: Path) -> SwingNet:
    network = SwingNet()
    try:
        network.load_state_dict(read(file))
    except RuntimeError as error:
        raise HogtrackError(f"{file} holds another network: {_HOW_TO_TRAIN}") from error
    return network
