"""The paper's tracker, assembled from the parts: `python samples/paper_tracker.py samples/swing.mp4`.

It follows a right-hander's hands from address, filmed down the line, and prints frame, x and y.
"""

import sys

import cv2
import numpy as np

from hogtrack.parts import Recogniser, descriptor, detect_golfers, predict

SEARCH = 32  # pixels on each side of the prediction


def best_patch(model, image, window, previous, origin):
    """The log odds, the centre and the pixels of the best patch in a window (left, top, right, bottom)."""
    half = model.patch // 2
    left, top, right, bottom = np.clip(window, half, np.tile(image.shape[::-1], 2) - half).astype(int)
    centres = [(x, y) for y in range(top, bottom + 1, model.cell) for x in range(left, right + 1, model.cell)]
    patches = [image[y - half : y + half, x - half : x + half] for x, y in centres]
    if previous is None:  # at address nothing has changed or moved
        rows = [descriptor(patch, patch, (0, 0), model.cell) for patch in patches]
    else:
        offsets = np.subtract(centres, origin)
        rows = [
            descriptor(patch, previous, at, model.cell) for patch, at in zip(patches, offsets, strict=True)
        ]
    scores = model.log_odds(np.array(rows))
    return scores.max(), centres[scores.argmax()], patches[scores.argmax()]


def track_hands(frames):
    model = Recogniser("hands")
    x, y, height = detect_golfers(frames[0])[0].stance  # ACF finds the body
    scale = model.golfer_height / height
    window = (
        np.add([x, y, x, y], np.multiply([0.025, -0.1, 0.39, 0.3], height)) * scale
    )  # which seeds a window
    trail, previous = [], None
    for number, frame in enumerate(frames):
        grey = cv2.cvtColor(frame, cv2.COLOR_BGR2GRAY)
        image = cv2.resize(grey, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        if trail:  # the parabola through the last four points places the next window
            x, y = predict(trail, len(trail))
            window = x - SEARCH, y - SEARCH, x + SEARCH, y + SEARCH
        score, (x, y), patch = best_patch(model, image, window, previous, trail[0][1:] if trail else None)
        if score > 0 or not trail:  # a frame in which nothing qualifies is skipped
            trail.append((len(trail), x, y))
            previous = patch
            yield number, x / scale, y / scale


if __name__ == "__main__":
    video, frames = cv2.VideoCapture(sys.argv[1]), []
    while (frame := video.read()[1]) is not None:
        frames.append(frame)
    if not frames:
        sys.exit(f"{sys.argv[1]}: not a video")
    for number, x, y in track_hands(frames):
        print(number, round(x), round(y))
