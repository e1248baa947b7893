"""The golfer detector, on the rendered sample."""

import cv2
import numpy as np
import pytest
from videos import SAMPLE_LABELS, sample_images

from hogtrack.golfers.detector import detect_golfers
from hogtrack.labels import read_labels
from hogtrack.model_files import load_models
from hogtrack.picture import as_picture

LABELS = read_labels(SAMPLE_LABELS)


@pytest.mark.parametrize("share", [0.12, 0.2, 0.45, 0.98])
@pytest.mark.parametrize("side", [1, -1])
def test_a_golfer_is_found_from_small_to_filling_the_frame(share, side):
    x, y, width, height = LABELS.body
    scale = share * 720 / height
    warp = np.array(
        [[side * scale, 0, 700 - side * scale * (x + width / 2)], [0, scale, 360 - scale * (y + height / 2)]]
    )
    image = cv2.GaussianBlur(sample_images()[0], (0, 0), 0.3 / scale)
    frame = cv2.warpAffine(image, warp, (1280, 720), borderMode=cv2.BORDER_REPLICATE)
    best = detect_golfers(as_picture(frame, "rgb"), load_models()["golfer"][0])[0].stance
    assert np.hypot(best.x - 700, best.y - 360) < 0.2 * share * 720
    assert best.height == pytest.approx(share * 720, rel=0.2)
