# Scaling, channels, HOG and motion.

cdef enum:
    MAX_SIDE = 1 << 15
    MOST_VOTES = 256


cdef int check_image(const Py_ssize_t *shape) except -1:
    return require(0 < shape[0] <= MAX_SIDE and 0 < shape[1] <= MAX_SIDE, "an image's sides must be 1 to 32768")


cdef int check_cells(const Py_ssize_t *shape, int cell, const Py_ssize_t *cells) except -1:
    check_image(shape)
    require(1 <= cell <= MAX_CELL, "a cell must be 1 to 16 pixels")
    require(min(shape[0], shape[1]) >= cell, "the image must hold at least one cell")
    return require(cells[0] == shape[0] // cell and cells[1] == shape[1] // cell, "out must fit the cells")


cdef Axis make_axis(double start, double length, Py_ssize_t count) except *:
    require(fabs(start) < 1e6 and 0 < length < 1e6, "the region must be finite and not empty")
    return Axis(llround(start * 65536), llround(length * 65536 / count), <int>count)


def resample(
    const uint8_t[:, :, :] source, double x, double y, double width, double height, uint8_t[:, :, ::1] out
):
    """Scale a region of each layer by area averaging. Past the source's edges, the edges repeat."""
    check_image(&source.shape[1])
    check_image(&out.shape[1])
    require(0 < source.shape[0] == out.shape[0] <= MAX_SIDE, "out must have the source's layers")
    cdef Plane plane = Plane(
        &source[0, 0, 0], source.strides[1], source.strides[2], source.shape[1], source.shape[2],
        source.strides[0], source.shape[0],
    )
    cdef Axis down = make_axis(y, height, out.shape[1]), across = make_axis(x, width, out.shape[2])
    with nogil:
        failed = kernels.resample(plane, down, across, &out[0, 0, 0])
    allocated(failed)


def amplify(uint8_t[:, ::1] plane, int gain):
    """Multiply by gain / 256, in place."""
    require(0 <= gain < 65536, "the gain is out of range")
    with nogil:
        kernels.amplify(&plane[0, 0], plane.shape[0] * plane.shape[1], gain)


def weigh(const uint8_t[:, :, ::1] layers, const int16_t[::1] weights, uint8_t[:, ::1] out):
    """Three layers times their weights / 256, plus the fourth weight: a row of a colour matrix."""
    require(layers.shape[0] == 3 and weights.shape[0] == 4 and same_size(&layers.shape[1], out.shape), "shapes differ")
    with nogil:
        kernels.weigh(&layers[0, 0, 0], out.shape[0] * out.shape[1], &weights[0], &out[0, 0])


def pool(const uint8_t[:, ::1] image, uint8_t[:, ::1] out):
    """The mean of each whole cell of 4x4 pixels."""
    check_cells(image.shape, CELL, out.shape)
    with nogil:
        kernels.pool(&image[0, 0], image.shape[0], image.shape[1], &out[0, 0])


def smooth(const uint8_t[:, :, ::1] planes, int reach, uint8_t[:, :, ::1] out):
    """Blur each plane by [1 2 1] / 4 both ways, with the taps `reach` apart. It may work in place."""
    check_image(&planes.shape[1])
    require(planes.shape[0] == out.shape[0] and same_size(&planes.shape[1], &out.shape[1]), "shapes differ")
    require(0 < reach <= MAX_SIDE, "reach must be positive")
    cdef int failed = 0
    cdef Py_ssize_t i
    with nogil:
        for i in range(planes.shape[0]):
            failed |= kernels.smooth(&planes[i, 0, 0], planes.shape[1], planes.shape[2], reach, &out[i, 0, 0])
    allocated(failed)


def histograms(const uint8_t[:, ::1] image, int cell, const int16_t[::1] edges, int32_t[:, :, ::1] out):
    """Sum gradient magnitudes by orientation and cell. With as many edges as bins, the first bin wraps."""
    check_cells(image.shape, cell, &out.shape[1])
    require(0 < edges.shape[0] < MAX_SECTORS and 0 <= out.shape[0] - edges.shape[0] <= 1, "edges must fit bins")
    with nogil:
        failed = kernels.histograms(
            &image[0, 0], image.shape[0], image.shape[1], cell, &edges[0], edges.shape[0], out.shape[0], &out[0, 0, 0]
        )
    allocated(failed)


def gradient_channels(const int32_t[:, :, ::1] sums, int cell, uint8_t[:, :, ::1] out):
    """From histograms to ACF's planes: the magnitude, then each orientation, locally normalised."""
    check_image(&sums.shape[1])
    require(out.shape[0] == sums.shape[0] + 1 and same_size(&sums.shape[1], &out.shape[1]), "shapes differ")
    require(1 <= cell <= MAX_CELL, "a cell must be 1 to 16 pixels")
    with nogil:
        failed = kernels.gradient_channels(
            &sums[0, 0, 0], sums.shape[0], sums.shape[1], sums.shape[2], cell, &out[0, 0, 0]
        )
    allocated(failed)


def hog_blocks(const int32_t[:, :, ::1] sums, float[:, :, ::1] out):
    """From histograms to blocks of 2x2 cells with unit length, one plane for each of a block's values."""
    check_image(&out.shape[1])
    require(
        out.shape[0] == 4 * sums.shape[0] and out.shape[1] == sums.shape[1] - 1 and out.shape[2] == sums.shape[2] - 1,
        "out must fit the blocks",
    )
    with nogil:
        failed = kernels.hog_blocks(&sums[0, 0, 0], sums.shape[0], sums.shape[1], sums.shape[2], &out[0, 0, 0])
    allocated(failed)


def difference(
    const uint8_t[:, ::1] a, const uint8_t[:, ::1] b, const uint8_t[:, ::1] c,
    uint8_t[:, ::1] signed_out, uint8_t[:, ::1] cells_out,
):
    """How far `a` lies outside the range of `b` and `c`: about 128, and as each cell's mean size, doubled."""
    check_cells(a.shape, CELL, cells_out.shape)
    require(
        same_size(a.shape, b.shape) and same_size(a.shape, c.shape) and same_size(a.shape, signed_out.shape),
        "shapes differ",
    )
    with nogil:
        failed = kernels.difference(
            &a[0, 0], &b[0, 0], &c[0, 0], a.shape[0], a.shape[1], &signed_out[0, 0], &cells_out[0, 0]
        )
    allocated(failed)


def learn_background(const uint8_t[:, ::1] image, const uint8_t[:, ::1] previous, uint8_t[:, ::1] background):
    """Move the background towards the image, faster where it is as in the previous one."""
    require(same_size(image.shape, previous.shape) and same_size(image.shape, background.shape), "shapes differ")
    with nogil:
        kernels.learn_background(&image[0, 0], &previous[0, 0], image.shape[0] * image.shape[1], &background[0, 0])


def count_changed(const uint8_t[:, ::1] a, const uint8_t[:, ::1] b, uint8_t threshold):
    """How many values differ by more than the threshold."""
    require(same_size(a.shape, b.shape), "shapes differ")
    require(a.shape[0] * a.shape[1] < 2**31, "the images are too large")
    with nogil:
        changed = kernels.count_changed(&a[0, 0], &b[0, 0], a.shape[0] * a.shape[1], threshold)
    return changed


def match_tiles(
    const uint8_t[:, ::1] image, const uint8_t[:, ::1] reference, const int32_t[:, ::1] corners, int reach,
    float[:, ::1] out,
):
    """For each 32-pixel tile (x, y) of the reference: its dx and dy in the image, and a weight for each."""
    check_image(image.shape)
    require(same_size(image.shape, reference.shape), "shapes differ")
    require(corners.shape[1] == 2 and out.shape[0] == corners.shape[0] and out.shape[1] == 4, "out must fit the tiles")
    require(0 < reach <= MAX_SIDE, "reach must be positive")
    cdef Py_ssize_t i
    cdef int x, y
    for i in range(corners.shape[0]):
        x, y = corners[i, 0], corners[i, 1]
        require(
            reach <= x <= image.shape[1] - TILE - reach and reach <= y <= image.shape[0] - TILE - reach,
            "a tile is too near the edge",
        )
    with nogil:
        for i in range(corners.shape[0]):
            x, y = corners[i, 0], corners[i, 1]
            kernels.match_tile(&image[y, x], &reference[y, x], image.shape[1], reach, &out[i, 0])


def weighted_median(const float[:, ::1] rows, int column, int weights, float about, bint distances):
    """The median of a column, less `about`, weighted by another; and the sum of the weights.

    With `distances`, it is the median of the absolute values.
    """
    cdef Py_ssize_t count = rows.shape[0], i, slot
    require(0 < count <= MOST_VOTES, "a median takes 1 to 256 rows")
    require(0 <= column < rows.shape[1] and 0 <= weights < rows.shape[1], "no such column")
    cdef float values[MOST_VOTES]
    cdef float shares[MOST_VOTES]
    cdef float value = 0, total = 0, running = 0
    with nogil:
        for i in range(count):
            value, slot = fabs(rows[i, column] - about) if distances else rows[i, column] - about, i
            while slot > 0 and values[slot - 1] > value:
                values[slot], shares[slot] = values[slot - 1], shares[slot - 1]
                slot -= 1
            values[slot], shares[slot] = value, rows[i, weights]
        for i in range(count):
            total += shares[i]
        for i in range(count):
            value, running = values[i], running + shares[i]
            if running >= total / 2:
                break
    return value, total
