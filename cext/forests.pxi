# Boosted trees, and the peaks of their scores.

def scan(
    const uint8_t[:, :, ::1] planes, const int16_t[:, ::1] places, const uint32_t[::1] thresholds,
    const uint32_t[::1] leaves, const int16_t[::1] floors, const int32_t[::1] quotas, int top, int left,
    int16_t[:, ::1] out,
):
    """Score each position of a window, whose corner is (left, top), reading the features in place.

    `places` is the offset table: three rows with each node's plane, dy and dx. After each step of the
    cascade, the positions that go on are those that reach its floor, and at most its quota of them.
    """
    cdef Py_ssize_t count = floors.shape[0] * CASCADE_STEP, nodes = count * TREE_NODES
    require(
        count > 0 and places.shape[0] == 3 and places.shape[1] == nodes == thresholds.shape[0]
        and leaves.shape[0] == count * TREE_LEAVES and quotas.shape[0] == floors.shape[0],
        "the trees' arrays do not agree",
    )
    cdef Py_ssize_t rows = planes.shape[1], columns = planes.shape[2], size = planes.shape[0] * rows * columns
    require(size < 2**31, "the planes are too large")
    if out.shape[0] == 0 or out.shape[1] == 0:
        return
    cdef int16_t lowest[3]
    cdef int16_t highest[3]
    cdef int32_t *offsets = <int32_t *>malloc(nodes * sizeof(int32_t))
    allocated(offsets == NULL)
    cdef int32_t furthest = kernels.lay_out(&places[0, 0], nodes, rows, columns, offsets, lowest, highest)
    cdef Trees trees = Trees(
        count, offsets, &thresholds[0], &leaves[0], &floors[0], &quotas[0], size - furthest - top * columns - left
    )
    try:
        require(
            lowest[0] == 0 and highest[0] < planes.shape[0]
            and top >= -lowest[1] and top + out.shape[0] + highest[1] <= rows
            and left >= -lowest[2] and left + out.shape[1] + highest[2] <= columns,
            "the trees would read outside the planes",
        )
        with nogil:
            failed = kernels.scan(trees, &planes[0, top, left], columns, out.shape[0], out.shape[1], &out[0, 0])
    finally:
        free(offsets)
    allocated(failed)


cdef bint is_peak(const int16_t[:, ::1] scores, int y, int x, int radius) noexcept nogil:
    cdef int row, column, score = scores[y, x]
    for row in range(max(y - radius, 0), min(y + radius + 1, scores.shape[0])):
        for column in range(max(x - radius, 0), min(x + radius + 1, scores.shape[1])):
            if scores[row, column] > score or (scores[row, column] == score and (row < y or (row == y and column < x))):
                return False
    return True


def peaks(const int16_t[:, ::1] scores, int least, int radius, int margin, double left, double top, double unit,
          float[:, ::1] out):
    """Fill `out` with x, y and score / `unit` of the best local maxima, best first, and return how many.

    Each is placed at the centroid of its neighbours within `margin` of it. The first score is at (left, top).
    """
    require(out.shape[1] == 3 and out.shape[0] > 0 and margin > 0, "out needs three columns, and a margin")
    require(0 <= radius <= MAX_SIDE, "the radius is out of range")
    cdef int count = 0, y, x, i, row, column, score
    cdef double weight, total, across, down
    least = max(least, REJECTED + 1)
    with nogil:
        for y in range(scores.shape[0]):
            for x in range(scores.shape[1]):
                score = scores[y, x]
                if score < least or not is_peak(scores, y, x, radius):
                    continue
                total = across = down = 0
                for row in range(max(y - 1, 0), min(y + 2, scores.shape[0])):
                    for column in range(max(x - 1, 0), min(x + 2, scores.shape[1])):
                        weight = max(<double>scores[row, column] - score + margin, 0)
                        total, across, down = total + weight, across + weight * column, down + weight * row
                count = min(count + 1, out.shape[0])
                i = count - 1
                while i > 0 and out[i - 1, 2] < score:
                    out[i, 0], out[i, 1], out[i, 2] = out[i - 1, 0], out[i - 1, 1], out[i - 1, 2]
                    i -= 1
                out[i, 0], out[i, 1], out[i, 2] = across / total, down / total, score
                if count == out.shape[0]:
                    least = <int>out[count - 1, 2] + 1
        for i in range(count):
            out[i, 0], out[i, 1], out[i, 2] = out[i, 0] + left, out[i, 1] + top, out[i, 2] / unit
    return count


def regress(
    const uint8_t[:, ::1] features, const int16_t[:, :, ::1] nodes, const int8_t[:, :, ::1] leaves,
    int32_t[:, ::1] out,
):
    """For each row of features, sum the leaves of trees whose nodes (a, b, t) test row[a] - row[b] > t."""
    cdef int depth = 1
    cdef Py_ssize_t i
    while depth < 12 and (1 << depth) < leaves.shape[1]:
        depth += 1
    require(
        leaves.shape[1] == 1 << depth == nodes.shape[1] + 1 and leaves.shape[0] == nodes.shape[0] > 0
        and nodes.shape[2] == 3 and leaves.shape[2] == SHAPE_OUTPUTS == out.shape[1]
        and out.shape[0] == features.shape[0],
        "the trees' arrays do not agree",
    )
    cdef const int16_t *tests = &nodes[0, 0, 0]
    cdef int16_t low = 0, high = 0
    for i in range(nodes.shape[0] * nodes.shape[1]):
        low, high = min(low, tests[3 * i], tests[3 * i + 1]), max(high, tests[3 * i], tests[3 * i + 1])
    require(low == 0 and high < features.shape[1], "the trees would read outside the features")
    with nogil:
        for i in range(features.shape[0]):
            kernels.regress(&features[i, 0], tests, &leaves[0, 0, 0], nodes.shape[0], depth, &out[i, 0])
