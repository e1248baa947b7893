"""From hogtrack's pictures of the golfer to the network's input."""

import cv2
import numpy as np
import torch
from hogtrack import Picture
from numpy.typing import NDArray
from torch import Tensor

from swingnet.network import SIZE

Crop = NDArray[np.uint8]  # (160, 160, 3) in RGB

# A square about the golfer and the club's arc, like GolfDB's boxes, in shares of the picture's height.
_TOP, _SIDE = 0.17, 0.7
# BT.601 in video range: Y, U, V and 1 to R, G and B.
_TO_RGB = np.array([[1.164, 0, 1.596, -222.9], [1.164, -0.392, -0.813, 135.6], [1.164, 2.017, 0, -276.8]])
_IMAGENET_MEAN = 255 * torch.tensor([0.485, 0.456, 0.406]).view(3, 1, 1)
_IMAGENET_SPREAD = 255 * torch.tensor([0.229, 0.224, 0.225]).view(3, 1, 1)


def crop(picture: Picture) -> Crop:
    rows, columns = picture.y.shape
    side, top = round(_SIDE * rows), round(_TOP * rows)
    left = (columns - side) // 2
    planes = [picture.y, *(cv2.resize(plane, (columns, rows)) for plane in (picture.u, picture.v))]
    square = cv2.merge([plane[top : top + side, left : left + side] for plane in planes])
    small = cv2.resize(square, (SIZE, SIZE), interpolation=cv2.INTER_AREA)
    return np.asarray(cv2.transform(small, _TO_RGB), np.uint8)


def as_input(crops: list[Crop]) -> Tensor:
    images = torch.from_numpy(np.stack(crops)).permute(0, 3, 1, 2).float()
    return images.sub_(_IMAGENET_MEAN).div_(_IMAGENET_SPREAD)
