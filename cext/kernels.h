/* The vector kernels, as one table of functions for each instruction set.
 *
 * Callers check every size and index. Kernels use integers, or single IEEE operations that round
 * alike everywhere, so all instruction sets give the same bytes. Those that return an int allocate
 * scratch memory, and return nonzero when there is none.
 */
#ifndef HOGTRACK_KERNELS_H
#define HOGTRACK_KERNELS_H

#include <stddef.h>
#include <stdint.h>

enum {
    TREE_DEPTH = 4,
    TREE_LEAVES = 1 << TREE_DEPTH,
    TREE_NODES = TREE_LEAVES - 1,
    CASCADE_STEP = 8, /* trees between two checks of the soft cascade */
    REJECTED = INT16_MIN,
    CELL = 4, /* pixels a side, for pooling */
    MAX_CELL = 16,
    MAX_SECTORS = 19,
    MAGNITUDE_UNIT = 8, /* fixed point of gradient magnitudes */
    RATIO_UNIT = 2048,  /* fixed point of gx / gy, which stands for the orientation */
    TILE = 32,
    SHAFT_IMAGES = 3,
    SHAFT_SEGMENTS = 10,
    SHAFT_FEATURES = SHAFT_IMAGES * (SHAFT_SEGMENTS + 7) + 3,
    SHAPE_OUTPUTS = 32,
};

typedef struct {
    const uint8_t *data;
    ptrdiff_t row_stride, column_stride;
    int rows, columns;
    ptrdiff_t layer_stride; /* between planes that are scaled together, such as red, green and blue */
    int layers;
} Plane;

/* Output sample i covers start + [i, i + 1) * step of the source, in 16.16 fixed point. */
typedef struct {
    int64_t start, step;
    int count;
} Axis;

/* Complete trees in heap order. A node sends a value above its threshold to its second child.
 * Thresholds and leaves (plus 128) are repeated in four bytes, which load as a vector for free. */
typedef struct {
    int count;
    const int32_t *offsets;
    const uint32_t *thresholds, *leaves;
    const int16_t *floors; /* the least score that survives, after each CASCADE_STEP trees */
    const int32_t *quotas; /* and the most positions that do: the best ones */
    ptrdiff_t safe;        /* how many bytes from the first position may be added to any offset */
} Trees;

typedef struct {
    int (*resample)(Plane source, Axis down, Axis across, uint8_t *out);
    void (*transpose)(const uint8_t *in, ptrdiff_t in_stride, int rows, int columns, uint8_t *out,
                      ptrdiff_t out_stride);
    void (*amplify)(uint8_t *values, size_t count, int gain);
    void (*weigh)(const uint8_t *layers, size_t count, const int16_t *weights, uint8_t *out);
    void (*pool)(const uint8_t *image, int rows, int columns, uint8_t *out);
    int (*smooth)(const uint8_t *plane, int rows, int columns, int reach, uint8_t *out);
    int (*histograms)(const uint8_t *image, int rows, int columns, int cell, const int16_t *edges,
                      int edge_count, int bins, int32_t *out);
    int (*gradient_channels)(const int32_t *histograms, int bins, int rows, int columns, int cell, uint8_t *out);
    int (*hog_blocks)(const int32_t *histograms, int bins, int rows, int columns, float *out);
    int (*difference)(const uint8_t *a, const uint8_t *b, const uint8_t *c, int rows, int columns,
                      uint8_t *signed_out, uint8_t *cells_out);
    void (*learn_background)(const uint8_t *image, const uint8_t *previous, size_t count, uint8_t *background);
    int64_t (*count_changed)(const uint8_t *a, const uint8_t *b, size_t count, uint8_t threshold);
    void (*match_tile)(const uint8_t *image, const uint8_t *reference, int stride, int reach, float *out);
    int32_t (*lay_out)(const int16_t *places, ptrdiff_t nodes, int rows, int columns, int32_t *offsets,
                       int16_t *lowest, int16_t *highest);
    int (*scan)(Trees trees, const uint8_t *first, ptrdiff_t stride, int rows, int columns, int16_t *out);
    void (*shaft)(const uint8_t *const *images, int rows, int columns, const float *ends, uint8_t *out,
                  ptrdiff_t out_stride);
    void (*regress)(const uint8_t *features, const int16_t *nodes, const int8_t *leaves, int trees, int depth,
                    int32_t *out);
} Kernels;

/* The named table, or NULL if it was not built or this processor cannot run it. */
const Kernels *find_kernels(const char *instruction_set);

#endif
