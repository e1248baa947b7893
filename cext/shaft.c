/* Evidence of a thin straight line between the hands and a club head. */

enum {
    PER_SEGMENT = 4,
    SAMPLES = SHAFT_SEGMENTS * PER_SEGMENT,
    ON_SHAFT = SAMPLES - 2 * PER_SEGMENT, /* the last two segments lie past the head */
    STRIP = 32,                           /* pixels across */
    STARTS = 16,                          /* lines tried: where each starts across the strip... */
    TILT = 7,                             /* ...and by how much its far end leans, either way */
    RIDGE_CAP = 20,                       /* so that a few strong edges cannot pass for a line */
};

INLINE int lean(int tilt, int sample) {
    return (STRIP - STARTS) / 2 + ((tilt * MIN(sample, ON_SHAFT) + ON_SHAFT / 2 + 16 * ON_SHAFT) / ON_SHAFT - 16);
}

INLINE void measure_ridges(const uint8_t *row, uint8_t *restrict bright, uint8_t *restrict dark) {
#pragma GCC unroll 1
    for (int x = 0; x < STRIP; x++) {
        uint8_t low = MIN(row[x - 2], row[x + 2]), high = MAX(row[x - 2], row[x + 2]);
        uint8_t above = excess(row[x], high), below = excess(low, row[x]);
        bright[x] = MIN(above, RIDGE_CAP), dark[x] = MIN(below, RIDGE_CAP);
    }
}

INLINE uint8_t squeeze(int sum) { return (uint8_t)MIN(sum / 2, 255); }

/* `ends` is x, y of the hands, then of the head. The line must be steep, so that the strip's pixels
 * are neighbours in memory: the caller transposes the images for a shallow one. */
static void shaft(const uint8_t *const *images, int rows, int columns, const float *ends, uint8_t *out,
                  ptrdiff_t out_stride) {
    /* Two planes for each image: its bright ridges and its dark ones. */
    uint8_t ridges[SAMPLES][2 * SHAFT_IMAGES][STRIP] = {0};
    for (int sample = 0; sample < SAMPLES; sample++) {
        float part = ((float)sample + 0.5f) / ON_SHAFT;
        int y = (int)floorf(ends[1] + part * (ends[3] - ends[1]));
        int x = (int)floorf(ends[0] + part * (ends[2] - ends[0])) - STRIP / 2;
        if (y < 0 || y >= rows || x < 2 || x + STRIP + 2 > columns) continue;
        for (int image = 0; image < SHAFT_IMAGES; image++)
            measure_ridges(images[image] + (size_t)y * columns + x, ridges[sample][2 * image],
                           ridges[sample][2 * image + 1]);
    }

    typedef uint16_t Halves __attribute__((vector_size(STARTS)));
    int best = -1, best_tilt = 0, best_start = 0, peaks[SHAFT_IMAGES][3] = {0}, clutter[SHAFT_IMAGES] = {0};
    for (int tilt = -TILT; tilt <= TILT; tilt += 2) {
        uint16_t sums[2 * SHAFT_IMAGES][STARTS], all[STARTS] = {0};
        for (int plane = 0; plane < 2 * SHAFT_IMAGES; plane++) {
            Halves even = {0}, odd = {0};
            for (int first = 0; first < ON_SHAFT; first += 8) { /* eight capped ridges fit a byte */
                Line run = {0}, line;
                for (int sample = first; sample < first + 8; sample++)
                    memcpy(&line, ridges[sample][plane] + lean(tilt, sample), STARTS), run += line;
                even += (Halves)run & 255, odd += (Halves)run >> 8;
            }
            memcpy(sums[plane], &even, STARTS), memcpy(sums[plane] + STARTS / 2, &odd, STARTS);
        }
        for (int image = 0; image < SHAFT_IMAGES; image++) {
            uint16_t bright = 0, dark = 0, either = 0, total = 0;
#pragma GCC unroll 1
            for (int i = 0; i < STARTS; i++) {
                uint16_t both = sums[2 * image][i] + sums[2 * image + 1][i];
                bright = MAX(bright, sums[2 * image][i]), dark = MAX(dark, sums[2 * image + 1][i]);
                either = MAX(either, both), total += both, all[i] += both;
            }
            peaks[image][0] = MAX(peaks[image][0], bright), peaks[image][1] = MAX(peaks[image][1], dark);
            peaks[image][2] = MAX(peaks[image][2], either), clutter[image] += total;
        }
        uint16_t top = 0; /* the start rides in the low bits */
#pragma GCC unroll 1
        for (uint16_t i = 0; i < STARTS; i++) top = MAX(top, (uint16_t)(all[i] * STARTS + i));
        if (top / STARTS > best) best = top / STARTS, best_tilt = tilt, best_start = top % 8 * 2 + top % STARTS / 8;
    }

#define EMIT(value) (*out = (uint8_t)(value), out += out_stride)
    for (int image = 0; image < SHAFT_IMAGES; image++) {
        int along = 0, weakest = 255, mean = clutter[image] / (STARTS * (TILT + 1));
        for (int segment = 0; segment < SHAFT_SEGMENTS; segment++) {
            int beside[3] = {0}; /* the best line is only right to a pixel */
            for (int sample = segment * PER_SEGMENT; sample < (segment + 1) * PER_SEGMENT; sample++)
                for (int i = 0; i < 3; i++) {
                    int x = lean(best_tilt, sample) + best_start + i - 1;
                    beside[i] += ridges[sample][2 * image][x] + ridges[sample][2 * image + 1][x];
                }
            int sum = MAX(beside[0], MAX(beside[1], beside[2]));
            EMIT(sum);
            if (segment * PER_SEGMENT < ON_SHAFT) along += sum;
            if (segment > 0 && (segment + 1) * PER_SEGMENT < ON_SHAFT) weakest = MIN(weakest, sum);
        }
        EMIT(squeeze(along)), EMIT(weakest), EMIT(squeeze(mean)), EMIT(squeeze(peaks[image][2] - mean));
        for (int kind = 0; kind < 3; kind++) EMIT(squeeze(peaks[image][kind]));
    }
    EMIT(squeeze(best / SHAFT_IMAGES));
    EMIT(abs(best_start - STARTS / 2));
    EMIT(abs(best_start + best_tilt - STARTS / 2));
#undef EMIT
}
