/* What changed between frames, and how far the camera moved. */

INLINE uint8_t excess(uint8_t a, uint8_t b) { return (uint8_t)(MAX(a, b) - b); }

INLINE void differ(const uint8_t *a, const uint8_t *b, const uint8_t *c, size_t count, uint8_t *restrict signed_out,
                   uint8_t *restrict size_out) {
    for (size_t i = 0; i < count; i++) {
        uint8_t low = MIN(b[i], c[i]), high = MAX(b[i], c[i]);
        uint8_t above = excess(a[i], high), below = excess(low, a[i]);
        above = MIN(above, 127), below = MIN(below, 127);
        signed_out[i] = (uint8_t)(128 + above - below);
        size_out[i] = (uint8_t)(2 * (above + below));
    }
}

/* How far a lies outside the range of b and c: about 128, and as each cell's mean size, doubled. With two
 * earlier frames this is the three-frame difference, which shows no ghost where a thing used to be. */
static int difference(const uint8_t *a, const uint8_t *b, const uint8_t *c, int rows, int columns,
                      uint8_t *signed_out, uint8_t *cells_out) {
    enum { BAND = 4 * CELL }; /* rows at a time, so that the sizes stay in cache */
    uint8_t *sizes = malloc((size_t)BAND * columns);
    if (!sizes) return 1;
    for (int top = 0; top < rows; top += BAND) {
        size_t at = (size_t)top * columns, height = MIN(BAND, rows - top);
        differ(a + at, b + at, c + at, height * columns, signed_out + at, sizes);
        pool(sizes, (int)height, columns, cells_out + (size_t)(top / CELL) * (columns / CELL));
    }
    free(sizes);
    return 0;
}

/* Moves the background an eighth of the way to pixels that are at rest, and one level to the others. */
static void learn_background(const uint8_t *image, const uint8_t *previous, size_t count,
                             uint8_t *restrict background) {
    for (size_t i = 0; i < count; i++) {
        uint8_t moved = excess(image[i], previous[i]) | excess(previous[i], image[i]);
        uint8_t above = excess(image[i], background[i]), below = excess(background[i], image[i]);
        uint8_t rate = moved < 8 ? 255 : 0;
        uint8_t up = ((above >> 3) & rate) + (above != 0), down = ((below >> 3) & rate) + (below != 0);
        background[i] = (uint8_t)(background[i] + up - down);
    }
}

static int64_t count_changed(const uint8_t *a, const uint8_t *b, size_t count, uint8_t threshold) {
    uint32_t changed = 0;
    for (size_t i = 0; i < count; i++) {
        uint8_t apart = (uint8_t)(MAX(a[i], b[i]) - MIN(a[i], b[i]));
        changed += apart > threshold;
    }
    return changed;
}

static int tile_distance(const uint8_t *a, const uint8_t *b, int stride) {
    int sum = 0;
    for (int y = 0; y < TILE; y += 2, a += 2 * stride, b += 2 * stride) {
#pragma GCC unroll 1 /* unrolling would hide the sum of absolute differences from the vectoriser */
        for (int x = 0; x < TILE; x++) sum += abs(a[x] - b[x]);
    }
    return sum;
}

/* Walks downhill to where the reference's tile lies in the image, at most `reach` away.
 * Gives dx and dy, then how sharply each is defined. */
static void match_tile(const uint8_t *image, const uint8_t *reference, int stride, int reach, float *out) {
    int at[2] = {0, 0}, step[2] = {1, stride}, sides[4], best = tile_distance(image, reference, stride);
    for (;;) {
        int lowest = 0;
        for (int side = 0; side < 4; side++) {
            sides[side] = tile_distance(image + (side % 2 ? 1 : -1) * step[side / 2], reference, stride);
            if (sides[side] < sides[lowest]) lowest = side;
        }
        if (sides[lowest] >= best) break;
        int axis = lowest / 2, sign = lowest % 2 ? 1 : -1;
        at[axis] += sign, image += sign * step[axis], best = sides[lowest];
        if (abs(at[axis]) >= reach) {
            memset(out, 0, 4 * sizeof(float));
            return;
        }
    }
    for (int axis = 0; axis < 2; axis++) {
        /* Absolute differences form a V about the true shift. */
        int before = sides[2 * axis], after = sides[2 * axis + 1], slope = MAX(before, after) - best;
        out[axis] = (float)at[axis] + (slope ? (float)(before - after) / (float)(2 * slope) : 0);
        out[2 + axis] = (float)slope / (float)(slope + best + 256);
    }
}
