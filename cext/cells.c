/* Means over cells, and smoothing of planes of cells. */

typedef uint8_t Means __attribute__((vector_size(LANES / CELL)));

/* The mean of each whole cell. */
static void pool(const uint8_t *image, int rows, int columns, uint8_t *out) {
    int cells = columns / CELL, width = cells * CELL;
    for (int y = 0; y < rows / CELL; y++, image += (size_t)CELL * columns, out += cells) {
        for (int x = 0; width < LANES && x < cells; x++) {
            int sum = CELL * CELL / 2;
            for (int i = 0; i < CELL * CELL; i++) sum += image[i / CELL * columns + x * CELL + i % CELL];
            out[x] = (uint8_t)(sum / (CELL * CELL));
        }
        for (int column = 0; width >= LANES && column < width; column += LANES) {
            int x = MIN(column, width - LANES);
            Words pairs = {0};
            for (int i = 0; i < CELL; i++) {
                Words pair = (Words)load(image + i * columns + x);
                pairs += (pair & 255) + (pair >> 8);
            }
            Quads sums = ((Quads)pairs & 0xffff) + ((Quads)pairs >> 16) + CELL * CELL / 2;
            Means means = __builtin_convertvector(sums / (CELL * CELL), Means);
            memcpy(out + x / CELL, &means, sizeof means);
        }
    }
}

INLINE uint8_t halfway(uint8_t a, uint8_t b) { return (uint8_t)((a + b + 1) >> 1); }

/* [1 2 1] / 4 as two averages, one rounded down and one up, so that it stays in bytes.
 * On average it comes out an eighth of a level high. */
INLINE uint8_t binomial(uint8_t before, uint8_t centre, uint8_t after) {
    return halfway((uint8_t)~halfway(~before, ~after), centre);
}

INLINE void blend(const uint8_t *before, const uint8_t *centre, const uint8_t *after, ptrdiff_t count,
                  uint8_t *restrict out) {
    for (ptrdiff_t i = 0; i < count; i++) out[i] = binomial(before[i], centre[i], after[i]);
}

/* A binomial blur with taps `reach` apart. Within `reach` of an edge, that direction is left as it is. */
static int smooth(const uint8_t *plane, int rows, int columns, int reach, uint8_t *out) {
    ptrdiff_t size = (ptrdiff_t)rows * columns, step = (ptrdiff_t)reach * columns;
    uint8_t *tall = malloc(size);
    if (!tall) return 1;
    ptrdiff_t edge = MIN(step, size);
    memcpy(tall, plane, edge), memcpy(tall + size - edge, plane + size - edge, edge);
    if (rows > 2 * reach) blend(plane, plane + step, plane + 2 * step, size - 2 * step, tall + step);
    /* The rows are blurred as one long run, and their ends put right afterwards. */
    if (columns > 2 * reach) blend(tall, tall + reach, tall + 2 * reach, size - 2 * reach, out + reach);
    for (int x = 0; x < MIN(reach, columns); x++)
        for (ptrdiff_t row = 0; row < size; row += columns) {
            out[row + x] = tall[row + x];
            out[row + columns - 1 - x] = tall[row + columns - 1 - x];
        }
    free(tall);
    return 0;
}
