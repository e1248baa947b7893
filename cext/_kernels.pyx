# cython: language_level=3, boundscheck=False, wraparound=False, cdivision=True, initializedcheck=False
"""The compiled kernels. Each checks its sizes, releases the GIL and fills the caller's array."""

import os

from libc.math cimport INFINITY, M_PI, atan2, copysign, fabs, floor, hypotf, llround, log, rint, sqrt
from libc.stddef cimport ptrdiff_t
from libc.stdint cimport int8_t, int16_t, int32_t, int64_t, uint8_t, uint32_t
from libc.stdlib cimport free, malloc


cdef extern from "kernels.h" nogil:
    enum:
        TREE_LEAVES, TREE_NODES, CASCADE_STEP, REJECTED, CELL, MAX_CELL, MAX_SECTORS, TILE
        SHAFT_IMAGES, SHAFT_FEATURES, SHAPE_OUTPUTS

    ctypedef struct Plane:
        const uint8_t *data
        ptrdiff_t row_stride, column_stride
        int rows, columns
        ptrdiff_t layer_stride
        int layers

    ctypedef struct Axis:
        int64_t start, step
        int count

    ctypedef struct Trees:
        int count
        const int32_t *offsets
        const uint32_t *thresholds
        const uint32_t *leaves
        const int16_t *floors
        const int32_t *quotas
        ptrdiff_t safe

    ctypedef struct Kernels:
        int (*resample)(Plane, Axis, Axis, uint8_t *) noexcept nogil
        void (*transpose)(const uint8_t *, ptrdiff_t, int, int, uint8_t *, ptrdiff_t) noexcept nogil
        void (*amplify)(uint8_t *, size_t, int) noexcept nogil
        void (*weigh)(const uint8_t *, size_t, const int16_t *, uint8_t *) noexcept nogil
        void (*pool)(const uint8_t *, int, int, uint8_t *) noexcept nogil
        int (*smooth)(const uint8_t *, int, int, int, uint8_t *) noexcept nogil
        int (*histograms)(const uint8_t *, int, int, int, const int16_t *, int, int, int32_t *) noexcept nogil
        int (*gradient_channels)(const int32_t *, int, int, int, int, uint8_t *) noexcept nogil
        int (*hog_blocks)(const int32_t *, int, int, int, float *) noexcept nogil
        int (*difference)(const uint8_t *, const uint8_t *, const uint8_t *, int, int, uint8_t *, uint8_t *) noexcept nogil
        void (*learn_background)(const uint8_t *, const uint8_t *, size_t, uint8_t *) noexcept nogil
        int64_t (*count_changed)(const uint8_t *, const uint8_t *, size_t, uint8_t) noexcept nogil
        void (*match_tile)(const uint8_t *, const uint8_t *, int, int, float *) noexcept nogil
        int32_t (*lay_out)(const int16_t *, ptrdiff_t, int, int, int32_t *, int16_t *, int16_t *) noexcept nogil
        int (*scan)(Trees, const uint8_t *, ptrdiff_t, int, int, int16_t *) noexcept nogil
        void (*shaft)(const uint8_t **, int, int, const float *, uint8_t *, ptrdiff_t) noexcept nogil
        void (*regress)(const uint8_t *, const int16_t *, const int8_t *, int, int, int32_t *) noexcept nogil

    const Kernels *find_kernels(const char *)


cdef const Kernels *kernels
cdef str chosen


def instruction_sets():
    """Those that this build and this processor can run, best first."""
    return [name for name in ("avx512", "avx2", "baseline") if find_kernels(name.encode()) != NULL]


def instruction_set():
    """The one in use."""
    return chosen


def use_instruction_set(str name):
    global kernels, chosen
    if name not in instruction_sets():
        raise ValueError(f"HOGTRACK_ISA: this machine runs {', '.join(instruction_sets())}, not {name!r}")
    kernels, chosen = find_kernels(name.encode()), name


use_instruction_set(os.environ.get("HOGTRACK_ISA") or instruction_sets()[0])


cdef inline int require(bint condition, str message) except -1:
    if not condition:
        raise ValueError(message)
    return 0


cdef inline int allocated(int failed) except -1:
    if failed:
        raise MemoryError
    return 0


cdef inline bint same_size(const Py_ssize_t *a, const Py_ssize_t *b) noexcept nogil:
    return a[0] == b[0] and a[1] == b[1]


cdef inline int cell_at(float position, int count) noexcept nogil:
    """The index that holds `position`, or the nearest one; 0 for a NaN."""
    position = position if position > 0 else 0
    return <int>(position if position < count - 1 else count - 1)


cdef inline uint8_t as_byte(float value) noexcept nogil:
    return cell_at(value, 256)


include "images.pxi"
include "forests.pxi"
include "probes.pxi"
include "pairs.pxi"
include "paths.pxi"
