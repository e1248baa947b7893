"""Calling kernels on every instruction set, and the arrays to call them with."""

from typing import NamedTuple

import cv2
import numpy as np
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st

from hogtrack import _kernels

seeded = settings(
    max_examples=50, derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
generators = st.integers(0, 2**32).map(np.random.default_rng)
WILD = [np.nan, np.inf, -np.inf, 3e38, -3e38, 2.0**31, -(2.0**31), 1e7]

LAYOUTS = {
    "plain": lambda array: array,
    "mirrored": lambda array: array[:, ::-1].copy()[:, ::-1],
    "upside down": lambda array: array[::-1].copy()[::-1],
    "strided": lambda array: array.repeat(2, axis=0).repeat(3, axis=1)[1::2, 2::3],
    "turned": lambda array: np.rot90(np.rot90(array).copy(), -1),
    "column-major": np.asfortranarray,
}


class Out(NamedTuple):
    """Stands for an array that the kernel fills."""

    shape: tuple
    dtype: type = np.uint8


def with_arrays(arguments):
    """The arguments with an array for each Out, dirty so that a value left unwritten shows."""
    return [np.full(each.shape, 77, each.dtype) if isinstance(each, Out) else each for each in arguments]


def everywhere(compute, *arguments):
    """The array, or list of arrays, that `compute` gives: the same bytes on every instruction set."""
    before, results = _kernels.instruction_set(), {}
    try:
        for name in _kernels.instruction_sets():
            _kernels.use_instruction_set(name)
            results[name] = compute(*arguments)
    finally:
        _kernels.use_instruction_set(before)
    for name, result in results.items():
        assert as_bytes(result) == as_bytes(results["baseline"]), f"{name} differs from baseline"
    return results["baseline"]


def as_bytes(result):
    return b"".join(map(as_bytes, result)) if isinstance(result, list) else np.asarray(result).tobytes()


def filled(kernel, *arguments):
    """What the kernel writes into its one or several Outs, on every instruction set."""

    def compute():
        given = with_arrays(arguments)
        kernel(*given)
        return [array for array, each in zip(given, arguments, strict=True) if isinstance(each, Out)]

    outs = everywhere(compute)
    return outs if len(outs) > 1 else outs[0]


def noise(rng, *shape):
    return rng.integers(0, 256, shape, np.uint8)


def scenery(rng, rows, columns):
    """Detail at every scale, as in a photograph."""
    layers = (
        cv2.resize(
            rng.normal(size=(rows // size + 2, columns // size + 2)),
            (columns, rows),
            interpolation=cv2.INTER_CUBIC,
        )
        for size in (4, 8, 16, 32, 64)
    )
    return (128 + 20 * sum(layers)).clip(0, 255).astype(np.uint8)


def sides(least=1):
    """Lengths that are tiny, or about the width of a vector, or anything."""
    near_vectors = [width + more for width in (16, 32, 64, 128) for more in range(-1, 4)]
    return (
        st.integers(least, least + 4)
        | st.sampled_from([n for n in near_vectors if n >= least])
        | st.integers(least, 140)
    )


@st.composite
def images(draw, *planes, least=1):
    """Noise, black and white (for overflow), or nearly flat (for ties and rounding)."""
    values = noise(draw(generators), *planes, draw(sides(least)), draw(sides(least)))
    return draw(st.sampled_from([values, values // 128 * 255, values // 16 + 120]))
