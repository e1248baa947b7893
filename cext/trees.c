/* Boosted trees. Neighbouring positions have neighbouring features, so one load feeds a node for a
 * whole vector of positions, and every node is evaluated with no branch. */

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

/* A score that wrapped round would turn the worst position into the best. */
INLINE Words add_saturating(Words score, Words votes) {
    Words sum = score + votes, wrapped = (Words)((Shorts)((score ^ sum) & (votes ^ sum)) >> 15);
    return (sum & ~wrapped) | (((votes >> 15) + INT16_MAX) & wrapped);
}

static void score_vector(const Trees *trees, const uint8_t *at, int count, int16_t *out) {
    Words even = {0}, odd = {0};
    Shorts even_alive, odd_alive;
    for (int i = 0; i < LANES / 2; i++) even_alive[i] = -(2 * i < count), odd_alive[i] = -(2 * i + 1 < count);
    for (int first = 0; first < trees->count; first += CASCADE_STEP) {
        Words even_votes = (Words){0} - 128 * CASCADE_STEP, odd_votes = even_votes;
        for (int tree = first; tree < first + CASCADE_STEP; tree++) {
            Words pair = (Words)tree_leaves(trees, tree, at);
            even_votes += pair & 255, odd_votes += pair >> 8;
        }
        even = add_saturating(even, even_votes), odd = add_saturating(odd, odd_votes);
        int16_t floor = trees->floors[first / CASCADE_STEP];
        even_alive &= (Shorts)even >= floor, odd_alive &= (Shorts)odd >= floor;
        if (!any((Longs)(even_alive | odd_alive))) {
            for (int i = 0; i < count; i++) out[i] = REJECTED;
            return;
        }
    }
    Shorts evens = ((Shorts)even & even_alive) | (~even_alive & (int16_t)REJECTED);
    Shorts odds = ((Shorts)odd & odd_alive) | (~odd_alive & (int16_t)REJECTED);
    int16_t scores[LANES];
    for (int i = 0; i < LANES / 2; i++) scores[2 * i] = evens[i], scores[2 * i + 1] = odds[i];
    memcpy(out, scores, sizeof(int16_t) * count);
}

/* For the last few positions of an array, where a vector would read past its end. */
static int16_t score_one(const Trees *trees, const uint8_t *at) {
    int score = 0;
    for (int tree = 0; tree < trees->count; tree++) {
        int node = 0, first = tree * TREE_NODES;
        while (node < TREE_NODES)
            node = 2 * node + 1 + (at[trees->offsets[first + node]] > (uint8_t)trees->thresholds[first + node]);
        score += (uint8_t)trees->leaves[tree * TREE_LEAVES + node - TREE_NODES] - 128;
        if (tree % CASCADE_STEP < CASCADE_STEP - 1) continue;
        score = CLAMP(score, INT16_MIN, INT16_MAX);
        if (score < trees->floors[tree / CASCADE_STEP]) return REJECTED;
    }
    return (int16_t)score;
}

static void scan(Trees trees, const uint8_t *first, ptrdiff_t stride, int rows, int columns, int16_t *out) {
    for (int y = 0; y < rows; y++)
        for (int x = 0; x < columns; x += LANES) {
            int count = MIN(LANES, columns - x);
            ptrdiff_t at = y * stride + x;
            int16_t *scores = out + (size_t)y * columns + x;
            if (at + LANES <= trees.safe) score_vector(&trees, first + at, count, scores);
            else for (int i = 0; i < count; i++) scores[i] = score_one(&trees, first + at + i);
        }
}

/* Sums the leaves of regression trees, whose nodes (a, b, threshold) compare features[a] - features[b]. */
static void regress(const uint8_t *features, const int16_t *nodes, const int8_t *leaves, int trees, int depth,
                    int32_t *restrict out) {
    int inner = (1 << depth) - 1;
    int32_t sums[SHAPE_OUTPUTS] = {0};
    for (int tree = 0; tree < trees; tree++, nodes += 3 * inner, leaves += (inner + 1) * SHAPE_OUTPUTS) {
        int node = 0;
        for (int level = 0; level < depth; level++) {
            const int16_t *test = nodes + 3 * node;
            node = 2 * node + 1 + (features[test[0]] - features[test[1]] > test[2]);
        }
        const int8_t *leaf = leaves + (node - inner) * SHAPE_OUTPUTS;
        for (int i = 0; i < SHAPE_OUTPUTS; i++) sums[i] += leaf[i];
    }
    memcpy(out, sums, sizeof sums);
}
