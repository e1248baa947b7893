"""One sound call of each kernel that fills arrays, of about the size that tracking uses."""

import numpy as np

from hogtrack import _kernels
from tests.kernels import forests
from tests.kernels.harness import Out, as_bytes, noise, with_arrays


def _arguments(rng):
    def floats(high, *shape):
        return rng.integers(0, high * 64, shape).astype(np.float32) / 64

    images = noise(rng, 3, 200, 210)
    image, sums, like_image = images[0], rng.integers(0, 4000, (6, 50, 52), np.int32), Out((200, 210))
    model = forests.random_classifier(rng, forests.random_places(rng, 3, 2), 64, floor=-500)
    ends = floats(200, 64, 4)
    return {
        "resample": (images, -3.3, 7.1, 190.7, 201.2, Out((3, 133, 147))),
        "amplify": (like_image, 270),
        "weigh": (images, np.int16([66, 129, 25, 16]), like_image),
        "pool": (image, Out((50, 52))),
        "smooth": (images, 2, Out(images.shape)),
        "histograms": (image, 4, np.int16([3547, 1182, 0, -1183, -3548]), Out(sums.shape, np.int32)),
        "gradient_channels": (sums, 4, Out((7, 50, 52))),
        "hog_blocks": (sums, Out((24, 49, 51), np.float32)),
        "difference": (*images, like_image, Out((50, 52))),
        "learn_background": (*images[:2], like_image),
        "count_changed": (*images[:2], 20),
        "match_tiles": (*images[:2], rng.integers(12, 150, (64, 2), np.int32), 12, Out((64, 4), np.float32)),
        "scan": (
            images,
            *model._packed,
            model.floors,
            np.full(8, 900, np.int32),
            2,
            2,
            Out((196, 206), np.int16),
        ),
        "peaks": (
            rng.integers(-999, 999, (90, 90), np.int16),
            0,
            2,
            384,
            0.5,
            0.5,
            128.0,
            Out((24, 3), np.float32),
        ),
        "regress": (image, *forests.random_regressor(rng, 210, 50, 5), Out((200, 32), np.int32)),
        "shaft_features": (images, ends, Out((3, 210, 200)), Out((_kernels.SHAFT_FEATURE_COUNT, 64))),
        "ray_features": (
            images,
            ends,
            1 + floats(2, 50, 5),
            rng.integers(0, 3, (6, 2), np.int32),
            Out((100, 64)),
        ),
        "shape_features": (
            noise(rng, 64, 3, 40, 50),
            floats(50, 64, 3, 2),
            floats(3, 99, 6),
            Out((64, 99)),
        ),
        "weighted_median": (floats(9, 200, 4), 0, 2, 0.5, True),
        "pair_up": (floats(50, 30, 3), floats(50, 90, 3), 40.0, 10.0, Out((32, 7), np.float32)),
        "arm_geometry": (noise(rng, 200, 2), ends, Out((200 + _kernels.ARM_GEOMETRY_COUNT, 64))),
        "club_geometry": (
            ends,
            52.0,
            44.0,
            np.float32([0, 5, 104, 90]),
            Out((_kernels.CLUB_GEOMETRY_COUNT, 64)),
        ),
        "viterbi": (np.float64(floats(9, 300, 12)), np.float64(floats(9, 12, 12)), Out((300,), np.int32)),
        "advance": (0.1, 1.0, floats(9, 9, 3), floats(9, 200, 4), Out((_kernels.BEAM_WIDTH, 3), np.int16)),
    }


ARGUMENTS = _arguments(np.random.default_rng(0))
MOTION = {"rest": 1, "pace": 0.1, "speed": 0.5, "weight": 2, "widening": 1, "jump": 10, "missing": 4}


def new_beam():
    return _kernels.Beam(MOTION, MOTION, 0.5)


def prepared(name):
    """The kernel, and fresh arguments for it."""
    return getattr(new_beam() if name == "advance" else _kernels, name), with_arrays(ARGUMENTS[name])


def output(name):
    """All that the call returns and writes."""
    kernel, arguments = prepared(name)
    return as_bytes([kernel(*arguments) or 0, *arguments])
