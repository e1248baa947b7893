"""The paper's tracker, assembled from the parts: `python samples/paper_tracker.py samples/swing.mp4`.

It follows a right-hander's hands from address, filmed down the line, and prints frame, x and y.
"""

import sys

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from hogtrack.parts import Recogniser, descriptor, detect_golfers, hog, predict

FIRST_WINDOW = np.array([(0.025, -0.1), (0.39, 0.3)])  # its corners, in heights from where the golfer stands
SEARCH = 16  # pixels on each side of the prediction


def patches_in(image, model, low, high):
    """The HOG of each patch whose centre lies between two corners, and those centres."""
    side = model.patch // model.cell - 1  # in blocks
    every = np.moveaxis(sliding_window_view(hog(image, model.cell), (side, side), axis=(0, 1)), 2, -1)
    centres = np.dstack(np.indices(every.shape[:2])[::-1]) * model.cell + model.patch / 2
    inside = ((centres >= low) & (centres <= high)).all(axis=2)
    return every[inside], centres[inside]


def track_hands(frames):
    model = Recogniser("hands")
    *stance, height = detect_golfers(frames[0])[0].stance  # ACF finds the body
    scale = model.golfer_height / height
    low, high = (stance + FIRST_WINDOW * height) * scale  # which seeds the first window
    trail, previous = [], None
    for number, frame in enumerate(frames):
        grey = cv2.cvtColor(frame, cv2.COLOR_BGR2GRAY)
        image = cv2.resize(grey, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        patches, centres = patches_in(image, model, low, high)
        if trail:
            scores = model.log_odds(descriptor(patches, previous, centres - trail[0][1:]))
        else:  # at address nothing has changed or moved
            scores = model.log_odds(descriptor(patches, patches, (0, 0)))
        if len(scores) and (scores.max() > 0 or not trail):  # a frame in which nothing qualifies is skipped
            previous, (x, y) = patches[scores.argmax()], centres[scores.argmax()]
            trail.append((len(trail), x, y))
            ahead = np.array(predict(trail, len(trail)))  # the parabola through the last four points
            low, high = ahead - SEARCH, ahead + SEARCH
            yield number, x / scale, y / scale


if __name__ == "__main__":
    video, frames = cv2.VideoCapture(sys.argv[1]), []
    while (frame := video.read()[1]) is not None:
        frames.append(frame)
    if not frames:
        sys.exit(f"{sys.argv[1]}: not a video")
    for number, x, y in track_hands(frames):
        print(number, round(x), round(y))
