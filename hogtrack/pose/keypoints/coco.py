"""COCO keypoint JSON: an annotation file, or a list of results."""

import re
from pathlib import Path

import msgspec
import numpy as np

from hogtrack.arrays import Floats
from hogtrack.errors import HogtrackError
from hogtrack.pose.keypoints.people import (
    COCO_POINTS,
    CONFIDENCE,
    MEDIAPIPE_COUNT,
    MEDIAPIPE_POINTS,
    POINTS,
    Keypoints,
    X,
    Y,
    point_index,
)
from hogtrack.textfiles import read_json

# Halpe's and COCO-WholeBody's skeletons begin with COCO's 17 points.
_SKELETONS = dict.fromkeys((17, 23, 26, 133, 136), COCO_POINTS) | {MEDIAPIPE_COUNT: MEDIAPIPE_POINTS}
_LAST_NUMBER = re.compile(r"(\d{1,12})\D*$")
_VISIBLE = 2  # an annotation's flag; 1 is placed but hidden, and 0 is not placed


class _Image(msgspec.Struct):
    id: int | str
    file_name: str = ""
    frame_id: int | None = None
    width: int = 0
    height: int = 0


class _Person(msgspec.Struct):
    image_id: int | str
    keypoints: list[float | None] = []
    category_id: int | str | None = None


class _Category(msgspec.Struct):
    id: int | str | None = None
    keypoints: list[str] = []


class _Annotations(msgspec.Struct):
    annotations: list[_Person]
    images: list[_Image] = []
    categories: list[_Category] = []


_File = _Annotations | list[_Person]


def read_coco(path: Path) -> Keypoints:
    data: _File = read_json(path, _File)  # type: ignore[arg-type]
    file = _Annotations(data) if isinstance(data, list) else data
    numbers = _frame_numbers(path, file)
    named = {
        str(category.id): {
            number: index
            for number, name in enumerate(category.keypoints)
            if (index := point_index(name)) is not None
        }
        for category in file.categories
        if category.keypoints
    }
    frames, people = [], []
    for person in file.annotations:
        skeleton = named.get(str(person.category_id))
        if person.keypoints and skeleton != {}:  # not a ball or a club
            frames.append(numbers[str(person.image_id)])
            people.append(_points(path, person, skeleton))
    points = np.array(people).reshape(-1, len(POINTS), 4)
    given = points[..., CONFIDENCE]
    if set(given[~np.isnan(given)].tolist()) - {0, 1} == {_VISIBLE}:
        given /= _VISIBLE
    sizes = {(image.width, image.height) for image in file.images if image.width > 0 and image.height > 0}
    if len(sizes) > 1:
        raise HogtrackError(f"{path}: its images differ in size, so they are not the frames of one video")
    return Keypoints(
        np.array(frames, int), points, min(numbers.values(), default=0), min(sizes, default=None)
    )


def _frame_numbers(path: Path, file: _Annotations) -> dict[str, int]:
    """The frame of each image id: the image's frame_id, or the last number in its name, or in its id."""
    images = {str(person.image_id): _Image(person.image_id) for person in file.annotations}
    images |= {str(image.id): image for image in file.images}
    owners: dict[int, str] = {}
    for key, image in images.items():
        # Roboflow appends ".rf." and a hash to the names of the files that it exports.
        name = re.sub(r"\.rf\..*|\.[a-z]\w*$", "", image.file_name or key, flags=re.IGNORECASE)
        found = _LAST_NUMBER.search(name if image.frame_id is None else str(image.frame_id))
        if not found:
            raise HogtrackError(f"{path}: no frame number in the image name {image.file_name or key!r}")
        if (other := owners.setdefault(int(found[1]), key)) != key:
            raise HogtrackError(
                f"{path}: the images {other} and {key} are both frame {int(found[1])}; give each video a file"
            )
    return {key: number for number, key in owners.items()}


def _points(path: Path, person: _Person, skeleton: dict[int, int] | None) -> Floats:
    count, spare = divmod(len(person.keypoints), 3)
    skeleton = skeleton or _SKELETONS.get(count)
    if spare or not skeleton or max(skeleton) >= count:
        raise HogtrackError(
            f"{path}: image {person.image_id} has {len(person.keypoints)} keypoint values; expected x, y and"
            " a score for COCO's 17 points, or for those that its category names"
        )
    given = np.array(person.keypoints, float).reshape(count, 3)[list(skeleton)]
    points = np.full((len(POINTS), 4), np.nan)
    points[np.ix_(list(skeleton.values()), [X, Y, CONFIDENCE])] = given
    points[~np.isfinite(points[:, [X, Y, CONFIDENCE]]).all(axis=1)] = np.nan
    return points
