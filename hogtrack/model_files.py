"""Models on disk: one .npz of plain arrays each, checked on loading."""

import hashlib
import io
import operator
import zipfile
from collections.abc import Callable, Sequence
from dataclasses import fields
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.lib.format import read_array

from hogtrack.arrays import Arrays
from hogtrack.errors import HogtrackError, naming
from hogtrack.golfers import detector
from hogtrack.pose import cascade, outliers
from hogtrack.result import EVENTS
from hogtrack.shapes import ShapeStage
from hogtrack.swings import context, spotting, timing
from hogtrack.tracking import arms, candidates, evidence, pairs, paper
from hogtrack.trees import Classifier

FORMAT = 1
SHIPPED = Path(__file__).parent / "models"
_LARGEST = 2**28  # bytes of arrays in one file


class _Kind(NamedTuple):
    part: Callable[..., Any]
    parts: int | None  # how many the file holds; None for any number
    reach: tuple[int, ...]  # what each part may read


_KINDS = {
    "golfer": _Kind(Classifier, 1, (detector.PLANES, detector.REACH_DOWN, detector.REACH_ACROSS)),
    "hands": _Kind(Classifier, 1, (evidence.PLANES, candidates.HANDS_REACH, candidates.HANDS_REACH)),
    "arms": _Kind(Classifier, 1, (arms.FEATURES,)),
    "head": _Kind(Classifier, 1, (evidence.PLANES, candidates.HEAD_REACH, candidates.HEAD_REACH)),
    "club": _Kind(Classifier, 1, (pairs.FEATURES,)),
    "paper": _Kind(Classifier, 2, (paper.PLANES, paper.REACH, paper.REACH)),
    "phases": _Kind(Classifier, spotting.PHASES, (context.FEATURES,)),
    "view": _Kind(Classifier, 1, (context.FEATURES,)),
    "events": _Kind(Classifier, len(EVENTS), (timing.FEATURES,)),
    "pose": _Kind(ShapeStage, None, (cascade.PLANES, cascade.POINTS, cascade.KNOWN)),
    "outliers": _Kind(Classifier, 1, (outliers.FEATURES,)),
}
NAMES = tuple(_KINDS)


class Models:
    """The models of a folder, by name. Each is a list of parts, read when it is first asked for."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._read: dict[str, list[Any]] = {}

    def __getitem__(self, name: str) -> list[Any]:
        if name not in self._read:
            self._read[name] = read_model(self.folder, name)
        return self._read[name]


def load_models(folder: Path | None = None) -> Models:
    """The user's models, or else the shipped ones. All are read now, so that no frame waits for one."""
    return _shipped() if folder is None else _read_all(Path(folder))


@cache
def _shipped() -> Models:
    return _read_all(SHIPPED)


def _read_all(folder: Path) -> Models:
    models = Models(folder)
    for name in NAMES:
        models[name]
    return models


def fingerprint(folder: Path | None) -> str:
    """A hash that changes when any model does."""
    folder = SHIPPED if folder is None else load_models(folder).folder
    return hashlib.sha256(b"".join((folder / f"{name}.npz").read_bytes() for name in NAMES)).hexdigest()[:16]


def _array_names(part: Any) -> list[str]:
    return [field.name for field in fields(part) if field.init]


def write_model(folder: Path, name: str, parts: Sequence[Classifier | ShapeStage]) -> None:
    arrays = {
        f"{i}.{array}": getattr(part, array) for i, part in enumerate(parts) for array in _array_names(part)
    }
    folder.mkdir(parents=True, exist_ok=True)
    np.savez_compressed(folder / f"{name}.npz", format=FORMAT, parts=len(parts), **arrays)


def read_model(folder: Path, name: str) -> list[Any]:
    path, kind = folder / f"{name}.npz", _KINDS[name]
    with naming(path):
        data = path.read_bytes()
    try:
        arrays = _unpack(data)
        if (version := operator.index(arrays["format"])) != FORMAT:
            raise HogtrackError(f"{path}: model format {version}, but this hogtrack reads format {FORMAT}")
        count = operator.index(arrays["parts"])
        if count < 1 or kind.parts not in (None, count):
            raise ValueError(f"it has {count} parts")
        parts = [
            kind.part(*(arrays[f"{i}.{array}"] for array in _array_names(kind.part))) for i in range(count)
        ]
        for part in parts:
            part.check_reach(*kind.reach)
    except (KeyError, TypeError, ValueError) as error:
        raise HogtrackError(f"{path}: not a sound {name} model ({error})") from error
    return parts


def _unpack(data: bytes) -> Arrays:
    """The arrays of an .npz. Each is read whole, so that its checksum is tested before it is parsed."""
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
        if sum(member.file_size for member in archive.infolist()) > _LARGEST:
            raise ValueError("it unpacks to over 256 MB")
        return {
            name.removesuffix(".npy"): read_array(io.BytesIO(archive.read(name)), allow_pickle=False)
            for name in archive.namelist()
        }
    except Exception as error:  # zipfile, its decompressors and NumPy's parser raise a dozen kinds
        raise ValueError(str(error).partition("\n")[0] or "it is cut short") from error
