"""Draw the HOG of an image: `python samples/hog_of_image.py docs/sample.jpg hog.png`."""

import sys

import cv2
import numpy as np

from hogtrack.parts import hog

CELL, BINS = 12, 9

source, target = sys.argv[1:]
image = cv2.imread(source, cv2.IMREAD_GRAYSCALE)
if image is None:
    sys.exit(f"{source}: not an image")

blocks = hog(image, CELL, BINS)
print(f"{blocks.shape[0]}x{blocks.shape[1]} blocks of {blocks.shape[2]} values")

# A stroke for each bin, along the edge that its gradients cross.
strokes = np.zeros((BINS, CELL, CELL))
for stroke, angle in zip(strokes, (np.arange(BINS) + 0.5) * np.pi / BINS, strict=True):
    half = np.array([-np.sin(angle), np.cos(angle)]) * (CELL - 1) / 2
    cv2.line(stroke, *np.rint((CELL - 1) / 2 + np.array([-half, half])).astype(int).tolist(), 1)

first_cells = blocks[..., :BINS]  # a block holds its four cells, one after another
glyphs = np.max([np.kron(first_cells[..., bin], strokes[bin]) for bin in range(BINS)], axis=0)
cv2.imwrite(target, (400 * glyphs).clip(0, 255).astype(np.uint8))
