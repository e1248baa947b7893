/* Compiled once for each instruction set, with TABLE naming the result. */
#include "vector.h"

#include "resample.c"
#include "cells.c"
#include "gradients.c"
#include "motion.c"
#include "shaft.c"
#include "trees.c"

const Kernels TABLE = {
    .resample = resample,
    .transpose = transpose,
    .amplify = amplify,
    .weigh = weigh,
    .pool = pool,
    .smooth = smooth,
    .histograms = histograms,
    .gradient_channels = gradient_channels,
    .hog_blocks = hog_blocks,
    .difference = difference,
    .learn_background = learn_background,
    .count_changed = count_changed,
    .match_tile = match_tile,
    .lay_out = lay_out,
    .scan = scan,
    .shaft = shaft,
    .regress = regress,
};
