/* Histograms of oriented gradients, and their two normalisations: ACF channels and HOG blocks. */

/* A block is LANES pixels of each of a cell's rows. No byte ever changes lanes: the first two pixels of
 * every four go to one vector of words, and the last two to another. */
typedef struct {
    uint32_t magnitudes[2][LANES / 4], ratios[2][LANES / 4];
} Described;

INLINE int pixel_of(const uint8_t *fours, int four, int pixel) {
    uint32_t bytes;
    memcpy(&bytes, fours + 4 * four, 4);
    return bytes >> 8 * pixel & 255;
}

/* Central differences. The ratio gx / gy is the cotangent of the unsigned orientation, so no arctangent
 * is needed. */
INLINE void describe(const uint8_t *above, const uint8_t *row, const uint8_t *below, Described *restrict out) {
#pragma GCC unroll 1
    for (int four = 0; four < LANES / 4; four++) {
        uint32_t magnitudes[2] = {0}, ratios[2] = {0};
#pragma GCC unroll 4
        for (int i = 0; i < 4; i++) {
            int across = pixel_of(row + 1, four, i) - pixel_of(row - 1, four, i);
            int down = pixel_of(below, four, i) - pixel_of(above, four, i);
            float gx = (float)across, gy = (float)down;
            int cotangent = (int)((down ? gx * RATIO_UNIT : INT16_MAX) / (down ? gy : 1));
            magnitudes[i / 2] |= (uint32_t)(int)(sqrtf(gx * gx + gy * gy) * MAGNITUDE_UNIT + 0.5f) << i % 2 * 16;
            ratios[i / 2] |= ((uint32_t)CLAMP(cotangent, -INT16_MAX, INT16_MAX) & 0xffff) << i % 2 * 16;
        }
        for (int half = 0; half < 2; half++)
            out->magnitudes[half][four] = magnitudes[half], out->ratios[half][four] = ratios[half];
    }
}

/* Sums a block's magnitudes down each column, into sums[bin][half], which lie `stride` words apart. */
INLINE void sort_block(const Described *block, int cell, const int16_t *edges, int edge_count, int bins,
                       uint16_t *sums, size_t stride) {
    for (int half = 0; half < 2; half++) {
        Words rest = {0}; /* the magnitude in this sector and all later ones */
        for (int i = 0; i < cell; i++) rest += (Words)load(block[i].magnitudes[half]);
        for (int sector = 0; sector <= edge_count; sector++) {
            Words later = {0};
            for (int i = 0; sector < edge_count && i < cell; i++)
                later += (Words)load(block[i].magnitudes[half]) &
                         (Words)((Shorts)load(block[i].ratios[half]) <= edges[sector]);
            uint16_t *to = sums + (2 * (sector < bins ? sector : sector - bins) + half) * stride;
            store(to, (Bytes)(sector < bins ? rest - later : rest - later + (Words)load(to)));
            rest = later;
        }
    }
}

/* Adds each run of `cell` column sums, which lie in two halves as in a Described. */
INLINE void add_runs(const uint16_t *restrict sums, size_t stride, int cells, int cell, int32_t *restrict out) {
    for (int x = 0; x < cells; x++) {
        uint32_t sum = 0, pair;
        if (cell % 4)
            for (int at = x * cell; at < (x + 1) * cell; at++) sum += sums[at / 2 % 2 * stride + at / 4 * 2 + at % 2];
        else
            for (int i = 0; i < cell / 2; i++) {
                memcpy(&pair, sums + i % 2 * stride + x * (cell / 2) + i / 2 * 2, 4);
                sum += (pair & 0xffff) + (pair >> 16);
            }
        out[x] = (int32_t)sum;
    }
}

INLINE int histograms_of(const uint8_t *image, int rows, int columns, int cell, const int16_t *edges, int edge_count,
                         int bins, int32_t *out) {
    int cell_rows = rows / cell, cell_columns = columns / cell;
    size_t width = (size_t)(columns + LANES - 1) / LANES * LANES, pitch = width + LANES, stride = width / 2;
    uint16_t *sums = calloc(width * bins * sizeof(uint16_t) + pitch * (cell + 2) + LANES, 1);
    if (!sums) return 1;
    uint8_t *lines = (uint8_t *)(sums + width * bins) + LANES;
    for (int y = 0; y < cell_rows; y++) {
        /* The borders are mirrored, which makes the difference across them zero. */
        for (int i = 0; i < cell + 2; i++) {
            int source = abs(y * cell + i - 1), last = columns - 1;
            const uint8_t *row = image + (size_t)(source < rows ? source : MAX(rows - 2, 0)) * columns;
            uint8_t *line = memcpy(lines + i * pitch, row, columns);
            line[-1] = row[MIN(1, last)];
            memset(line + columns, row[MAX(last - 1, 0)], width + 1 - columns);
        }
        for (size_t x = 0; x < width; x += LANES) {
            const uint8_t *row = lines + pitch + x;
            Bytes differences = {0};
            for (const uint8_t *at = row; at < row + cell * pitch; at += pitch)
                differences |= (load(at - 1) ^ load(at + 1)) | (load(at - pitch) ^ load(at + pitch));
            if (!any((Longs)differences)) { /* as it is outside the picture, and where nothing moves */
                for (int i = 0; i < 2 * bins; i++) store(sums + i * stride + x / 2, differences);
                continue;
            }
            Described block[MAX_CELL];
            for (int i = 0; i < cell; i++, row += pitch) describe(row - pitch, row, row + pitch, block + i);
            sort_block(block, cell, edges, edge_count, bins, sums + x / 2, stride);
        }
        for (int bin = 0; bin < bins; bin++)
            add_runs(sums + bin * width, stride, cell_columns, cell, out + ((size_t)bin * cell_rows + y) * cell_columns);
    }
    free(sums);
    return 0;
}

/* out[bin][cell row][cell column] sums magnitudes. Sector s lies between the falling cotangents
 * edges[s - 1] and edges[s], and counts towards bin s % bins. */
static int histograms(const uint8_t *image, int rows, int columns, int cell, const int16_t *edges, int edge_count,
                      int bins, int32_t *out) {
    /* The common cells are constants, so that their loops unroll. */
    if (cell == 4) return histograms_of(image, rows, columns, 4, edges, edge_count, bins, out);
    if (cell == 8) return histograms_of(image, rows, columns, 8, edges, edge_count, bins, out);
    return histograms_of(image, rows, columns, cell, edges, edge_count, bins, out);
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
