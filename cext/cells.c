/* Sums over cells, and smoothing of planes of cells. */

INLINE void add_runs_of(const uint16_t *restrict columns, int cells, int cell, int32_t *restrict out) {
    for (int x = 0; x < cells; x++) {
        int32_t sum = 0;
        for (int i = 0; i < cell; i++) sum += columns[x * cell + i];
        out[x] = sum;
    }
}

/* Adds each run of `cell` column sums. The common sizes are constants, so that they vectorise. */
static void add_runs(const uint16_t *columns, int cells, int cell, int32_t *out) {
    if (cell == 4) add_runs_of(columns, cells, 4, out);
    else if (cell == 8) add_runs_of(columns, cells, 8, out);
    else add_runs_of(columns, cells, cell, out);
}

/* The mean of each whole cell. */
static int pool(const uint8_t *image, int rows, int columns, int cell, uint8_t *out) {
    int cells = columns / cell;
    int32_t *restrict sums = malloc(sizeof(int32_t) * cells + sizeof(uint16_t) * columns);
    if (!sums) return 1;
    uint16_t *column_sums = (uint16_t *)(sums + cells);
    float area = (float)(cell * cell);
    for (int y = 0; y < rows / cell; y++) {
        memset(column_sums, 0, sizeof(uint16_t) * columns);
        for (int i = 0; i < cell; i++) {
            const uint8_t *restrict row = image + (size_t)(y * cell + i) * columns;
            for (int x = 0; x < columns; x++) column_sums[x] += row[x];
        }
        add_runs(column_sums, cells, cell, sums);
        uint8_t *restrict means = out + (size_t)y * cells;
        for (int x = 0; x < cells; x++) means[x] = (uint8_t)(int)(sums[x] / area + 0.5f);
    }
    free(sums);
    return 0;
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
    memcpy(tall, plane, size);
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
