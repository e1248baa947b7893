/* Scaling by area averaging. Only rows are ever mixed, so every load is a whole vector: columns are
 * mixed as the rows of the transposed image. */

#if defined(__clang__) || __GNUC__ >= 12
#define SHUFFLE __builtin_shufflevector
#else
#define SHUFFLE(a, b, ...) __builtin_shuffle(a, b, (Line){__VA_ARGS__})
#endif

typedef uint8_t Line __attribute__((vector_size(16)));

INLINE void transpose_block(const uint8_t *in, ptrdiff_t in_stride, uint8_t *out, ptrdiff_t out_stride) {
    Line lines[16], mixed[16];
    for (int i = 0; i < 16; i++) memcpy(&lines[i], in + i * in_stride, 16);
#pragma GCC unroll 4
    for (int round = 0; round < 4; round++) {
        for (int i = 0; i < 8; i++) {
            Line a = lines[i], b = lines[i + 8];
            mixed[2 * i] = SHUFFLE(a, b, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
            mixed[2 * i + 1] = SHUFFLE(a, b, 8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31);
        }
        for (int i = 0; i < 16; i++) lines[i] = mixed[i];
    }
    for (int i = 0; i < 16; i++) memcpy(out + i * out_stride, &lines[i], 16);
}

static void transpose(const uint8_t *in, ptrdiff_t in_stride, int rows, int columns, uint8_t *out,
                      ptrdiff_t out_stride) {
    if (rows < 16 || columns < 16) {
        for (int y = 0; y < rows; y++)
            for (int x = 0; x < columns; x++) out[x * out_stride + y] = in[y * in_stride + x];
        return;
    }
    for (int row = 0; row < rows; row += 16)
        for (int column = 0; column < columns; column += 16) {
            int y = MIN(row, rows - 16), x = MIN(column, columns - 16); /* the last blocks overlap */
            transpose_block(in + y * in_stride + x, in_stride, out + x * out_stride + y, out_stride);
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
        int count = 0, given = 0;
        for (int64_t source = low >> 16; given < 256; source++) {
            int64_t covered = (source + 1) * 65536 - low;
            int total = covered >= box ? 256 : (int)((covered * inverse + ((int64_t)1 << 31)) >> 32);
            if (total == given) continue;
            int index = (int)CLAMP(source, 0, limit - 1);
            taps.indices[(size_t)i * taps.width + count] = index;
            taps.weights[(size_t)i * taps.width + count++] = total - given;
            taps.lowest = MIN(taps.lowest, index), taps.highest = MAX(taps.highest, index);
            given = total;
        }
        taps.counts[i] = count;
    }
    return taps;
}

/* Output row `row` of `taps`, from source rows that start at `base + (index - first) * stride`. */
INLINE void mix_rows(const Taps *taps, int row, const uint8_t *base, int first, ptrdiff_t stride, int span,
                     uint8_t *out) {
    const int32_t *indices = taps->indices + (size_t)row * taps->width;
    const int32_t *weights = taps->weights + (size_t)row * taps->width;
    int count = taps->counts[row];
    if (span < LANES) {
        for (int x = 0; x < span; x++) {
            int sum = 128;
            for (int k = 0; k < count; k++) sum += weights[k] * base[(indices[k] - first) * stride + x];
            out[x] = (uint8_t)(sum >> 8);
        }
        return;
    }
    for (int column = 0; column < span; column += LANES) {
        int x = MIN(column, span - LANES);
        Words even = (Words){0} + 128, odd = even;
        for (int k = 0; k < count; k++) {
            Words pair = (Words)load(base + (indices[k] - first) * stride + x);
            even += (pair & 255) * (uint16_t)weights[k];
            odd += (pair >> 8) * (uint16_t)weights[k];
        }
        store(out + x, (Bytes)((even >> 8) | (odd & 0xff00)));
    }
}

static int resample(Plane source, Axis down, Axis across, uint8_t *out) {
    enum { BAND = 64 }; /* output rows at a time, so that the scratch stays in cache */
    int turned = labs(source.column_stride) > labs(source.row_stride) && source.rows > 1 && source.columns > 1;
    if (turned) {
        source = (Plane){source.data, source.column_stride, source.row_stride, source.columns, source.rows};
        Axis swap = down;
        down = across, across = swap;
    }
    Taps rows = make_taps(down, source.rows), columns = make_taps(across, source.columns);
    uint8_t *band = NULL;
    if (rows.counts && columns.counts) {
        /* Bytes between strided samples are mixed too, and passed over by the second pass. */
        ptrdiff_t step = source.column_stride;
        int first = step < 0 ? columns.highest : columns.lowest;
        ptrdiff_t extent = (columns.highest - columns.lowest) * labs(step) + 1;
        int span = (int)extent;
        if (extent < 1 << 30) band = calloc(BAND, 2 * (size_t)span + across.count);
        for (int top = 0; band && top < down.count; top += BAND) {
            uint8_t *flipped = band + (size_t)BAND * span, *mixed = flipped + (size_t)BAND * span;
            int height = MIN(BAND, down.count - top);
            for (int y = 0; y < height; y++)
                mix_rows(&rows, top + y, source.data + first * step, 0, source.row_stride, span,
                         band + (size_t)y * span);
            transpose(band, span, MAX(height, 16), span, flipped, BAND);
            for (int x = 0; x < across.count; x++)
                mix_rows(&columns, x, flipped, first, step * BAND, BAND, mixed + (size_t)x * BAND);
            if (turned)
                for (int x = 0; x < across.count; x++)
                    memcpy(out + (size_t)x * down.count + top, mixed + (size_t)x * BAND, height);
            else
                transpose(mixed, BAND, across.count, height, out + (size_t)top * across.count, across.count);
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
