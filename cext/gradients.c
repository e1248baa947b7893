/* Histograms of oriented gradients, and their two normalisations: ACF channels and HOG blocks. */

/* The ratio gx / gy is the cotangent of the unsigned orientation, so no arctangent is needed. */
INLINE void describe_gradient(int gx, int gy, uint16_t *magnitude, int16_t *ratio) {
    *magnitude = (uint16_t)(int)(sqrtf((float)(gx * gx + gy * gy)) * MAGNITUDE_UNIT + 0.5f);
    int level = gy == 0, cotangent = (int)((float)(gx * RATIO_UNIT) / (float)(gy + level));
    *ratio = (int16_t)(level ? INT16_MAX : CLAMP(cotangent, -INT16_MAX, INT16_MAX));
}

INLINE void describe_span(const uint8_t *above, const uint8_t *row, const uint8_t *below, int first, int count,
                          uint16_t *restrict magnitudes, int16_t *restrict ratios) {
    for (ptrdiff_t x = first; x < first + count; x++)
        describe_gradient(row[x + 1] - row[x - 1], below[x] - above[x], magnitudes + x, ratios + x);
}

/* Central differences, taken as zero across the image's border. */
static void describe_row(const uint8_t *image, int rows, int columns, int y, uint16_t *restrict magnitudes,
                         int16_t *restrict ratios) {
    const uint8_t *row = image + (size_t)y * columns;
    int step = y > 0 && y < rows - 1 ? columns : 0, last = columns - 1, inner = columns - 2;
    const uint8_t *above = row - step, *below = row + step;
    if (inner < LANES) {
        describe_span(above, row, below, 1, inner, magnitudes, ratios);
    } else { /* whole vectors, the last overlapping, leave no slow scalar tail */
        describe_span(above, row, below, 1, inner / LANES * LANES, magnitudes, ratios);
        describe_span(above, row, below, last - LANES, LANES, magnitudes, ratios);
    }
    describe_gradient(0, below[0] - above[0], magnitudes, ratios);
    describe_gradient(0, below[last] - above[last], magnitudes + last, ratios + last);
}

/* out[bin][cell row][cell column] sums magnitudes. Sector s lies between the falling cotangents
 * edges[s - 1] and edges[s], and counts towards bin s % bins. */
static int histograms(const uint8_t *image, int rows, int columns, int cell, const int16_t *edges, int edge_count,
                      int bins, int32_t *out) {
    int cell_rows = rows / cell, cell_columns = columns / cell;
    size_t stride = (size_t)(columns + LANES - 1) / LANES * LANES;
    uint16_t *magnitudes = calloc(stride * (2 * cell + bins), sizeof(uint16_t));
    if (!magnitudes) return 1;
    int16_t *ratios = (int16_t *)(magnitudes + stride * cell);
    uint16_t *column_sums = magnitudes + 2 * stride * cell;
    for (int y = 0; y < cell_rows; y++) {
        for (int i = 0; i < cell; i++)
            describe_row(image, rows, columns, y * cell + i, magnitudes + i * stride, ratios + i * stride);
        for (int x = 0; x < columns; x += LANES / 2) {
            Words rest = {0}; /* the magnitude in this sector and all later ones */
            for (int i = 0; i < cell; i++) rest += (Words)load(magnitudes + i * stride + x);
            for (int sector = 0; sector <= edge_count; sector++) {
                Words later = {0};
                for (int i = 0; sector < edge_count && i < cell; i++)
                    later += (Words)load(magnitudes + i * stride + x) &
                             (Words)((Shorts)load(ratios + i * stride + x) <= edges[sector]);
                uint16_t *sums = column_sums + (sector < bins ? sector : sector - bins) * stride + x;
                store(sums, (Bytes)(sector < bins ? rest - later : rest - later + (Words)load(sums)));
                rest = later;
            }
        }
        for (int bin = 0; bin < bins; bin++)
            add_runs(column_sums + bin * stride, cell_columns, cell,
                     out + ((size_t)bin * cell_rows + y) * cell_columns);
    }
    free(magnitudes);
    return 0;
}

/* Plane 0 is 16 * sqrt(mean magnitude). The others are each bin against the magnitude round about,
 * which takes out the lighting. */
static int gradient_channels(const int32_t *restrict sums, int bins, int rows, int columns, int cell,
                             uint8_t *restrict out) {
    size_t size = (size_t)rows * columns;
    float *restrict gains = calloc(size, sizeof(float) + 2);
    if (!gains) return 1;
    uint8_t *near = (uint8_t *)(gains + size), *around = near + size;
    float unit = (float)(MAGNITUDE_UNIT * cell * cell);
    for (int bin = 0; bin < bins; bin++)
        for (size_t i = 0; i < size; i++) gains[i] += (float)sums[bin * size + i];
    for (size_t i = 0; i < size; i++) out[i] = (uint8_t)MIN((int)(16 * sqrtf(gains[i] / unit)), 255);
    int failed = smooth(out, rows, columns, 1, near) || smooth(near, rows, columns, 2, around);
    /* The 768 is three grey levels, below which a gradient is noise. */
    for (size_t i = 0; i < size; i++) gains[i] = 80 * 256 / unit / (float)(around[i] * around[i] + 768);
    for (int bin = 0; bin < bins; bin++)
        for (size_t i = 0; i < size; i++)
            out[(bin + 1) * size + i] = (uint8_t)MIN((int)((float)sums[bin * size + i] * gains[i]), 255);
    free(gains);
    return failed;
}

/* out[cell of the block][bin][block row][block column]: 2x2 cells, a one-cell stride, unit length. */
static int hog_blocks(const int32_t *restrict sums, int bins, int rows, int columns, float *restrict out) {
    size_t size = (size_t)rows * columns, blocks = (size_t)(rows - 1) * (columns - 1);
    float *restrict gains = calloc(size, sizeof(float));
    if (!gains) return 1;
    for (int bin = 0; bin < bins; bin++)
        for (size_t i = 0; i < size; i++) gains[i] += (float)sums[bin * size + i] * (float)sums[bin * size + i];
    for (size_t i = 0; i + columns + 1 < size; i++)
        gains[i] = 1 / sqrtf(gains[i] + gains[i + 1] + gains[i + columns] + gains[i + columns + 1] + 1e-4f);
    for (int corner = 0; corner < 4; corner++)
        for (int bin = 0; bin < bins; bin++)
            for (size_t y = 0; y + 1 < (size_t)rows; y++) {
                const int32_t *cells = sums + bin * size + (y + corner / 2) * columns + corner % 2;
                float *row = out + (corner * bins + bin) * blocks + y * (columns - 1);
                for (int x = 0; x < columns - 1; x++) row[x] = (float)cells[x] * gains[y * columns + x];
            }
    free(gains);
    return 0;
}
