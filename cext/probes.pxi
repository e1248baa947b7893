# Features that are read at places which depend on a candidate: along a shaft, or about a shape.

SHAFT_FEATURE_COUNT = SHAFT_FEATURES

cdef enum:
    SHAFT_REACH = 20  # pixels on either side of a shaft that may be read


cdef inline bint is_steep(const float *ends) noexcept nogil:
    return fabs(ends[3] - ends[1]) >= fabs(ends[2] - ends[0])


def shaft_features(const uint8_t[:, :, ::1] images, const float[:, ::1] ends, uint8_t[:, :, ::1] turned, uint8_t[:, ::1] out):
    """Ridge evidence in three images for each row (x0, y0, x1, y1) of `ends`, one column of `out` each.

    `turned` is scratch, of the images' transposed shape.
    """
    check_image(&images.shape[1])
    cdef int rows = images.shape[1], columns = images.shape[2], k
    require(images.shape[0] == SHAFT_IMAGES == turned.shape[0], "three images are needed")
    require(turned.shape[1] == columns and turned.shape[2] == rows, "the scratch must fit the transposed images")
    require(ends.shape[1] == 4 and out.shape[0] == SHAFT_FEATURES and out.shape[1] >= ends.shape[0], "out is too small")
    cdef const uint8_t *upright[SHAFT_IMAGES]
    cdef const uint8_t *sideways[SHAFT_IMAGES]
    cdef float swapped[4]
    cdef Py_ssize_t i
    for i in range(ends.shape[0]):
        for k in range(4):
            require(fabs(ends[i, k]) < 1e6, "the ends must be finite")
    cdef int left = columns, top = rows, right = 0, bottom = 0, x, y
    with nogil:
        # Only the box that the shallow shafts read is transposed. A shaft is read to a quarter past its head.
        for i in range(ends.shape[0]):
            for k in range(0 if is_steep(&ends[i, 0]) else 2):
                x = cell_at(ends[i, 0] + k * 1.25 * (ends[i, 2] - ends[i, 0]), columns)
                y = cell_at(ends[i, 1] + k * 1.25 * (ends[i, 3] - ends[i, 1]), rows)
                left, right = min(left, max(x - 1, 0)), max(right, min(x + 2, columns))
                top, bottom = min(top, max(y - SHAFT_REACH, 0)), max(bottom, min(y + SHAFT_REACH, rows))
        for k in range(SHAFT_IMAGES):
            upright[k], sideways[k] = &images[k, 0, 0], &turned[k, 0, 0]
            if left < right:
                kernels.transpose(&images[k, top, left], columns, bottom - top, right - left, &turned[k, left, top], rows)
        for i in range(ends.shape[0]):
            if is_steep(&ends[i, 0]):
                kernels.shaft(upright, rows, columns, &ends[i, 0], &out[0, i], out.shape[1])
            else:
                for k in range(4):
                    swapped[k] = ends[i, k ^ 1]
                kernels.shaft(sideways, columns, rows, swapped, &out[0, i], out.shape[1])


def ray_features(
    const uint8_t[:, :, ::1] planes, const float[:, ::1] ends, const float[:, ::1] probes,
    const int32_t[:, ::1] sources, uint8_t[:, ::1] out,
):
    """Planes read in the frame of each ray (x0, y0, x1, y1), so that they turn with it.

    A probe (first, last, count, along, across) is the mean of `count` points between two fractions of
    the ray, moved along and across it. The rows of `sources` list the planes to read, for rays in
    each of so many directions about a half turn.
    """
    check_image(&planes.shape[1])
    cdef Py_ssize_t width = sources.shape[1], size = planes.shape[1] * planes.shape[2], i, p, k
    require(ends.shape[1] == 4 and probes.shape[1] == 5 and 0 < sources.shape[0] <= MAX_SECTORS, "shapes differ")
    require(width <= 32 and out.shape[0] == probes.shape[0] * width and out.shape[1] >= ends.shape[0], "out is too small")
    for p in range(probes.shape[0]):
        require(1 <= probes[p, 2] <= 256, "a probe has 1 to 256 points")
    for i in range(sources.shape[0]):
        for k in range(width):
            require(0 <= sources[i, k] < planes.shape[0], "no such plane")
    cdef const uint8_t *starts[32]
    cdef int sums[32]
    cdef int count, point, share, directions = sources.shape[0], direction
    cdef Py_ssize_t at, stride = out.shape[1]
    cdef float dx, dy, length, ux, uy, part, x, y
    cdef uint8_t *column
    with nogil:
        for i in range(ends.shape[0]):
            dx, dy = ends[i, 2] - ends[i, 0], ends[i, 3] - ends[i, 1]
            length = max(sqrt(dx * dx + dy * dy), 1e-3)
            ux, uy = dx / length, dy / length
            direction = cell_at(rint(atan2(dy, dx) * directions / M_PI) + directions, 2 * directions + 1) % directions
            for k in range(width):
                starts[k] = &planes[sources[direction, k], 0, 0]
            column = &out[0, i]
            for p in range(probes.shape[0]):
                count = <int>probes[p, 2]
                x = ends[i, 0] + probes[p, 3] * ux - probes[p, 4] * uy
                y = ends[i, 1] + probes[p, 3] * uy + probes[p, 4] * ux
                for point in range(count):
                    part = probes[p, 0] + (probes[p, 1] - probes[p, 0]) * point / max(count - 1, 1)
                    at = cell_at(y + part * dy, planes.shape[1]) * planes.shape[2] + cell_at(x + part * dx, planes.shape[2])
                    for k in range(width):
                        sums[k] = starts[k][at] + (sums[k] if point else 0)
                share = 65536 // count
                for k in range(width):
                    column[(p * width + k) * stride] = (sums[k] * share) >> 16


def shape_features(
    const uint8_t[:, :, :, ::1] planes, const float[:, :, ::1] shapes, const float[:, ::1] probes, uint8_t[:, ::1] out
):
    """Planes read about each shape's points. Shape i lies in planes[i].

    A probe (plane, a, b, mix, dx, dy) reads `mix` of the way from point a to point b, moved by dx, dy.
    """
    check_image(&planes.shape[2])
    cdef Py_ssize_t count = shapes.shape[0], i, p
    require(planes.shape[0] == count == out.shape[0] and out.shape[1] >= probes.shape[0], "out is too small")
    require(shapes.shape[2] == 2 and probes.shape[1] == 6, "shapes differ")
    for p in range(probes.shape[0]):
        require(0 <= probes[p, 0] < planes.shape[1], "no such plane")
        require(0 <= probes[p, 1] < shapes.shape[1] and 0 <= probes[p, 2] < shapes.shape[1], "no such point")
    cdef const float *a
    cdef const float *b
    cdef const float *probe
    cdef const float *points
    cdef const uint8_t *frame
    cdef uint8_t *row
    cdef int rows = planes.shape[2], columns = planes.shape[3], x, y
    with nogil:
        for i in range(count):
            frame, points, row = &planes[i, 0, 0, 0], &shapes[i, 0, 0], &out[i, 0]
            probe = &probes[0, 0]
            for p in range(probes.shape[0]):
                a, b = points + 2 * <int>probe[1], points + 2 * <int>probe[2]
                x = cell_at(a[0] + probe[3] * (b[0] - a[0]) + probe[4], columns)
                y = cell_at(a[1] + probe[3] * (b[1] - a[1]) + probe[5], rows)
                row[p] = frame[(<Py_ssize_t>probe[0] * rows + y) * columns + x]
                probe += 6
