/* Scaling by area averaging. Only rows are ever mixed, so every load is a whole vector: columns are
 * mixed as the rows of the transposed image. */

#if defined(__clang__) || __GNUC__ >= 12
#define SHUFFLE(Type, a, b, ...) __builtin_shufflevector(a, b, __VA_ARGS__)
#else
#define SHUFFLE(Type, a, b, ...) __builtin_shuffle(a, b, (Type){__VA_ARGS__})
#endif

/* The indices that interleave eight bytes of two vectors `n` long, in each run of sixteen. */
#define ZIP_2(i, n) i, i + n, i + 1, i + 1 + n
#define ZIP_16(i, n) ZIP_2(i, n), ZIP_2(i + 2, n), ZIP_2(i + 4, n), ZIP_2(i + 6, n)
#define ZIP_32(i, n) ZIP_16(i, n), ZIP_16(i + 16, n)
#define ZIP_64(i, n) ZIP_32(i, n), ZIP_32(i + 32, n)

/* Defines a function that transposes 16 rows of `n` bytes: squares of 16, side by side. */
#define DEFINE_TRANSPOSE(name, Type, n) DEFINE_TRANSPOSE_OF(name, Type, n)
#define DEFINE_TRANSPOSE_OF(name, Type, n)                                                                \
    INLINE void name(const uint8_t *in, ptrdiff_t in_stride, uint8_t *out, ptrdiff_t out_stride) {        \
        Type lines[16], mixed[16];                                                                        \
        for (int i = 0; i < 16; i++) memcpy(&lines[i], in + i * in_stride, n);                            \
        _Pragma("GCC unroll 4") for (int round = 0; round < 4; round++) {                                 \
            for (int i = 0; i < 8; i++) {                                                                 \
                mixed[2 * i] = SHUFFLE(Type, lines[i], lines[i + 8], ZIP_##n(0, n));                      \
                mixed[2 * i + 1] = SHUFFLE(Type, lines[i], lines[i + 8], ZIP_##n(8, n));                  \
            }                                                                                             \
            for (int i = 0; i < 16; i++) lines[i] = mixed[i];                                             \
        }                                                                                                 \
        _Pragma("GCC unroll 64") for (int i = 0; i < n; i++)                                              \
            memcpy(out + i * out_stride, (const uint8_t *)&lines[i % 16] + i / 16 * 16, 16);              \
    }

DEFINE_TRANSPOSE(transpose_square, Line, 16)
DEFINE_TRANSPOSE(transpose_squares, Bytes, LANES)

static void transpose(const uint8_t *in, ptrdiff_t in_stride, int rows, int columns, uint8_t *out,
                      ptrdiff_t out_stride) {
    if (rows < 16 || columns < 16) {
        for (int y = 0; y < rows; y++)
            for (int x = 0; x < columns; x++) out[x * out_stride + y] = in[y * in_stride + x];
        return;
    }
    int width = columns < LANES ? 16 : LANES;
    for (int column = 0; column < columns; column += width)
        for (int row = 0; row < rows; row += 16) {
            int y = MIN(row, rows - 16), x = MIN(column, columns - width); /* the last blocks overlap */
            if (width == LANES) transpose_squares(in + y * in_stride + x, in_stride, out + x * out_stride + y, out_stride);
            else transpose_square(in + y * in_stride + x, in_stride, out + x * out_stride + y, out_stride);
        }
}

/* The source samples under each output sample, with weights that sum to 256. */
typedef struct {
    int width, lowest, highest;
    int32_t *counts, *indices, *weights;
} Taps;

static Taps make_taps(Axis axis, int limit) {
    /* Never narrower than a source sample, which makes enlarging bilinear. */
    int64_t box = MAX(axis.step, 65536), inverse = ((int64_t)1 << 40) / box;
    Taps taps = {(int)MIN(box / 65536 + 2, 256), limit, 0, NULL, NULL, NULL};
    taps.counts = malloc(sizeof(int32_t) * axis.count * (1 + 2 * (size_t)taps.width));
    if (!taps.counts) return taps;
    taps.indices = taps.counts + axis.count;
    taps.weights = taps.indices + (size_t)axis.count * taps.width;
    for (int i = 0; i < axis.count; i++) {
        int64_t low = axis.start + axis.step * i + (axis.step - box) / 2;
        int32_t *indices = taps.indices + (size_t)i * taps.width, *weights = taps.weights + (size_t)i * taps.width;
        int count = 0, given = 0;
        for (int64_t source = low >> 16; given < 256; source++) {
            int64_t covered = (source + 1) * 65536 - low;
            int total = covered >= box ? 256 : (int)((covered * inverse + ((int64_t)1 << 31)) >> 32);
            if (total == given) continue;
            int index = (int)CLAMP(source, 0, limit - 1);
            if (!count || indices[count - 1] != index) indices[count] = index, weights[count++] = 0;
            weights[count - 1] += total - given;
            given = total;
        }
        taps.counts[i] = count;
        taps.lowest = MIN(taps.lowest, indices[0]), taps.highest = MAX(taps.highest, indices[count - 1]);
    }
    return taps;
}

/* Mixes `vectors` vectors from each of `count` rows. Rows that come later are fetched `ahead` bytes on. */
INLINE void mix_vectors(const int32_t *indices, const int32_t *weights, int count, const uint8_t *base, int first,
                        ptrdiff_t stride, ptrdiff_t ahead, int vectors, uint8_t *out) {
    Words both[4], odd[4]; /* the even bytes' sum is what is left of both when the odd ones' is taken out */
    for (int i = 0; i < vectors; i++) both[i] = (Words){0} + 128, odd[i] = (Words){0};
    for (int k = 0; k < count; k++) {
        const uint8_t *row = base + (indices[k] - first) * stride;
        for (int i = 0; i < vectors; i++) {
            if (ahead && i * LANES % 64 == 0) __builtin_prefetch((const void *)((uintptr_t)row + ahead + i * LANES));
            Words pair = (Words)load(row + i * LANES);
            both[i] += pair * (uint16_t)weights[k], odd[i] += (pair >> 8) * (uint16_t)weights[k];
        }
    }
    for (int i = 0; i < vectors; i++)
        store(out + i * LANES, (Bytes)(((both[i] - (odd[i] << 8)) >> 8) | ((odd[i] + 128) & 0xff00)));
}

/* Output row `row` of `taps`, from source rows that start at `base + (index - first) * stride`. */
INLINE void mix_rows(const Taps *taps, int row, const uint8_t *base, int first, ptrdiff_t stride, ptrdiff_t ahead,
                     int span, uint8_t *out) {
    const int32_t *indices = taps->indices + (size_t)row * taps->width;
    const int32_t *weights = taps->weights + (size_t)row * taps->width;
    int count = taps->counts[row], x = 0;
    if (span < LANES) {
        for (; x < span; x++) {
            int sum = 128;
            for (int k = 0; k < count; k++) sum += weights[k] * base[(indices[k] - first) * stride + x];
            out[x] = (uint8_t)(sum >> 8);
        }
        return;
    }
    for (; x + 4 * LANES <= span; x += 4 * LANES)
        mix_vectors(indices, weights, count, base + x, first, stride, ahead, 4, out + x);
    for (; x < span; x += LANES) {
        int at = MIN(x, span - LANES);
        mix_vectors(indices, weights, count, base + at, first, stride, ahead, 1, out + at);
    }
}

/* Scales each of the source's layers, into planes that follow one another. */
static int resample(Plane source, Axis down, Axis across, uint8_t *out) {
    enum { BAND = 64 }; /* output rows at a time, so that the scratch stays in cache */
    int turned = labs(source.column_stride) > labs(source.row_stride) && source.rows > 1 && source.columns > 1;
    if (turned) {
        Axis swap = down;
        down = across, across = swap;
        source = (Plane){source.data, source.column_stride, source.row_stride, source.columns, source.rows,
                         source.layer_stride, source.layers};
    }
    Taps rows = make_taps(down, source.rows), columns = make_taps(across, source.columns);
    uint8_t *band = NULL;
    if (rows.counts && columns.counts) {
        /* Bytes between strided samples are mixed too. So layers that are interleaved share the first pass. */
        ptrdiff_t step = source.column_stride, depth = (source.layers - 1) * source.layer_stride;
        int first = step < 0 ? columns.highest : columns.lowest, shared = labs(depth) < labs(step);
        ptrdiff_t before = shared ? MAX(-depth, 0) : 0;
        ptrdiff_t extent = (columns.highest - columns.lowest) * labs(step) + 1 + shared * labs(depth);
        ptrdiff_t ahead = 2 * rows.width * source.row_stride;
        int span = (int)extent;
        if (extent < 1 << 30) band = malloc(BAND * (2 * (size_t)span + across.count + 1));
        uint8_t *flipped = band ? band + BAND * (size_t)span + (BAND - (uintptr_t)band % BAND) : NULL;
        for (int top = 0; band && top < down.count; top += BAND)
            for (int layer = 0; layer < source.layers; layer++) {
                uint8_t *mixed = flipped + (size_t)BAND * span, *plane = out + (size_t)layer * down.count * across.count;
                ptrdiff_t deep = layer * source.layer_stride;
                int height = MIN(BAND, down.count - top);
                if (!shared || !layer) {
                    for (int y = 0; y < height; y++)
                        mix_rows(&rows, top + y, source.data + first * step + deep - before, 0, source.row_stride,
                                 ahead, span, band + (size_t)y * span);
                    transpose(band, span, MAX(height, 16), span, flipped, BAND);
                }
                for (int x = 0; x < across.count; x++)
                    mix_rows(&columns, x, flipped + shared * (deep + before) * BAND, first, step * BAND, 0, BAND,
                             mixed + (size_t)x * BAND);
                if (turned)
                    for (int x = 0; x < across.count; x++)
                        memcpy(plane + (size_t)x * down.count + top, mixed + (size_t)x * BAND, height);
                else
                    transpose(mixed, BAND, across.count, height, plane + (size_t)top * across.count, across.count);
            }
    }
    int failed = !band;
    free(band), free(rows.counts), free(columns.counts);
    return failed;
}

/* Multiplies by gain / 256. */
static void amplify(uint8_t *values, size_t count, int gain) {
    for (size_t i = 0; i < count; i++) values[i] = (uint8_t)MIN((values[i] * gain + 128) >> 8, 255);
}

/* Three layers times their weights / 256, plus the fourth weight. The result must lie within a byte. */
static void weigh(const uint8_t *layers, size_t count, const int16_t *weights, uint8_t *restrict out) {
    int16_t a = weights[0], b = weights[1], c = weights[2];
    uint16_t base = (uint16_t)(weights[3] * 256 + 128);
    for (size_t i = 0; i < count; i++)
        out[i] = (uint16_t)(a * layers[i] + b * layers[count + i] + c * layers[2 * count + i] + base) >> 8;
}
