/* Boosted trees. Neighbouring positions have neighbouring features, so one load feeds a node for a
 * whole vector of positions, with no branch. Once few positions are left, each walks the trees alone. */

enum { WORTH_A_VECTOR = 4 };

INLINE Bytes repeated(uint32_t four) { return (Bytes)((Quads){0} + four); }

INLINE Bytes tree_leaves(const Trees *trees, int tree, const uint8_t *at) {
    const int32_t *offsets = trees->offsets + tree * TREE_NODES;
    const uint32_t *thresholds = trees->thresholds + tree * TREE_NODES;
    Bytes values[TREE_NODES + TREE_LEAVES];
#pragma GCC unroll 16
    for (int leaf = 0; leaf < TREE_LEAVES; leaf++)
        values[TREE_NODES + leaf] = repeated(trees->leaves[tree * TREE_LEAVES + leaf]);
#pragma GCC unroll 16
    for (int node = TREE_NODES - 1; node >= 0; node--) {
        Bytes low = (Bytes)(load(at + offsets[node]) <= repeated(thresholds[node]));
        values[node] = (low & values[2 * node + 1]) | (~low & values[2 * node + 2]);
    }
    return values[0];
}

/* The votes of CASCADE_STEP trees, each plus 128, for the even positions from `at` and then the odd ones. */
INLINE void vote_vector(const Trees *trees, int first, const uint8_t *at, uint16_t *votes) {
    Words even = {0}, odd = {0};
    for (int tree = first; tree < first + CASCADE_STEP; tree++) {
        Words pair = (Words)tree_leaves(trees, tree, at);
        even += pair & 255, odd += pair >> 8;
    }
    store(votes, (Bytes)even), store(votes + LANES / 2, (Bytes)odd);
}

/* The same for one position. The trees go down side by side, so that their loads overlap. */
INLINE int vote_one(const Trees *trees, int first, const uint8_t *at) {
    const int32_t *offsets = trees->offsets + first * TREE_NODES;
    const uint32_t *thresholds = trees->thresholds + first * TREE_NODES;
    const uint32_t *leaves = trees->leaves + first * TREE_LEAVES;
    size_t nodes[CASCADE_STEP] = {0};
    int votes = 0;
#pragma GCC unroll 4
    for (int level = 0; level < TREE_DEPTH; level++)
#pragma GCC unroll 8
        for (int tree = 0; tree < CASCADE_STEP; tree++) {
            size_t node = tree * TREE_NODES + nodes[tree];
            nodes[tree] += nodes[tree] + 1 + (at[offsets[node]] > (uint8_t)thresholds[node]);
        }
#pragma GCC unroll 8
    for (int tree = 0; tree < CASCADE_STEP; tree++)
        votes += (uint8_t)leaves[tree * TREE_LEAVES + nodes[tree] - TREE_NODES];
    return votes;
}

/* The positions still in the running, as rising offsets from the window's corner. */
typedef struct {
    int count;
    int32_t *offsets, *scores;
} Running;

/* Adds the votes of the trees from `first` to each score. */
static void add_votes(const Trees *trees, int first, const uint8_t *corner, Running running) {
    const int32_t *restrict offsets = running.offsets;
    int32_t *restrict scores = running.scores;
    for (int i = 0; i < running.count;) {
        int32_t start = offsets[i];
        if (i + WORTH_A_VECTOR > running.count || offsets[i + WORTH_A_VECTOR - 1] - start >= LANES ||
            start > trees->safe - LANES) {
            scores[i++] += vote_one(trees, first, corner + start);
            continue;
        }
        uint16_t votes[LANES];
        vote_vector(trees, first, corner + start, votes);
        if (i + LANES <= running.count && offsets[i + LANES - 1] - start < LANES) { /* every lane is in use */
            for (int pair = 0; pair < LANES / 2; pair++)
                scores[i + 2 * pair] += votes[pair], scores[i + 2 * pair + 1] += votes[LANES / 2 + pair];
            i += LANES;
            continue;
        }
        for (uint32_t lane; i < running.count && (lane = (uint32_t)(offsets[i] - start)) < LANES; i++)
            scores[i] += votes[lane % 2 * (LANES / 2) + lane / 2];
    }
}

static int count_from(Running running, int32_t least) {
    int count = 0;
    for (int i = 0; i < running.count; i++) count += running.scores[i] >= least;
    return count;
}

/* The lowest score from `floor` up that at most `most` positions reach, to a sixteenth of a logit; but
 * never one that none reaches. */
static int32_t raised_floor(Running running, int32_t floor, int most) {
    int32_t best = floor;
    for (int i = 0; i < running.count; i++) best = MAX(best, running.scores[i]);
    while (best - floor > 8) {
        int32_t middle = floor + (best - floor) / 2;
        if (count_from(running, middle) > most) floor = middle;
        else best = middle;
    }
    return best;
}

/* Turns the three rows of `places` into offsets, and finds each row's least and greatest value, or zero.
 * Returns the greatest offset. */
static int32_t lay_out(const int16_t *places, ptrdiff_t nodes, int rows, int columns, int32_t *restrict offsets,
                       int16_t *lowest, int16_t *highest) {
    for (int axis = 0; axis < 3; axis++) {
        int16_t low = 0, high = 0;
        for (ptrdiff_t i = axis * nodes; i < (axis + 1) * nodes; i++) low = MIN(low, places[i]), high = MAX(high, places[i]);
        lowest[axis] = low, highest[axis] = high;
    }
    int32_t furthest = 0;
    for (ptrdiff_t i = 0; i < nodes; i++) { /* unsigned, since the places have yet to be checked */
        offsets[i] = (int32_t)(((uint32_t)places[i] * rows + places[nodes + i]) * columns + places[2 * nodes + i]);
        furthest = MAX(furthest, offsets[i]);
    }
    return furthest;
}

static int scan(Trees trees, const uint8_t *corner, ptrdiff_t stride, int rows, int columns, int16_t *out) {
    Running running = {rows * columns, malloc(2 * sizeof(int32_t) * rows * columns), NULL};
    if (!running.offsets) return 1;
    int32_t *restrict offsets = running.offsets, *restrict scores = running.scores = offsets + running.count;
    for (int y = 0; y < rows; y++)
        for (int x = 0; x < columns; x++) offsets[y * columns + x] = (int32_t)(y * stride + x);
    for (int i = 0; i < running.count; i++) scores[i] = 0, out[i] = REJECTED;
    for (int step = 0; step < trees.count / CASCADE_STEP && running.count; step++) {
        add_votes(&trees, step * CASCADE_STEP, corner, running);
        /* A score that wrapped round would turn the worst position into the best. */
        for (int i = 0; i < running.count; i++)
            scores[i] = CLAMP(scores[i] - 128 * CASCADE_STEP, INT16_MIN, INT16_MAX);
        int32_t floor = trees.floors[step];
        int reaching = count_from(running, floor), kept = 0;
        if (reaching > trees.quotas[step]) floor = raised_floor(running, floor, trees.quotas[step]);
        else if (reaching == running.count) continue;
        for (int i = 0; i < running.count; i++) {
            int32_t score = scores[i];
            offsets[kept] = offsets[i], scores[kept] = score, kept += score >= floor;
        }
        running.count = kept;
    }
    for (int i = 0, y = 0; i < running.count; i++) {
        while (offsets[i] >= y * stride + columns) y++;
        out[offsets[i] - y * (stride - columns)] = (int16_t)scores[i];
    }
    free(running.offsets);
    return 0;
}

/* Sums the leaves of regression trees, whose nodes (a, b, threshold) compare features[a] - features[b]. */
static void regress(const uint8_t *features, const int16_t *nodes, const int8_t *leaves, int trees, int depth,
                    int32_t *restrict out) {
    enum { ABREAST = 32 }; /* trees that go down side by side, so that their loads overlap */
    typedef int8_t Leaf __attribute__((vector_size(SHAPE_OUTPUTS)));
    typedef int16_t Sums __attribute__((vector_size(2 * SHAPE_OUTPUTS)));
    int inner = (1 << depth) - 1;
    int32_t sums[SHAPE_OUTPUTS] = {0};
    for (int first = 0; first < trees; first += ABREAST) {
        int count = MIN(ABREAST, trees - first), reached[ABREAST] = {0};
        for (int level = 0; level < depth; level++)
            for (int tree = 0; tree < count; tree++) {
                const int16_t *test = nodes + 3 * ((size_t)(first + tree) * inner + reached[tree]);
                reached[tree] += reached[tree] + 1 + (features[test[0]] - features[test[1]] > test[2]);
            }
        Sums partial = {0};
        for (int tree = 0; tree < count; tree++) {
            Leaf leaf;
            memcpy(&leaf, leaves + ((size_t)(first + tree) * (inner + 1) + reached[tree] - inner) * sizeof leaf, sizeof leaf);
            partial += __builtin_convertvector(leaf, Sums);
        }
        for (int i = 0; i < SHAPE_OUTPUTS; i++) sums[i] += partial[i];
    }
    memcpy(out, sums, sizeof sums);
}
