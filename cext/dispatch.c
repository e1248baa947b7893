/* The one place that asks the processor what it can run. */
#include <string.h>

#include "kernels.h"

extern const Kernels kernels_baseline, kernels_avx2, kernels_avx512;

const Kernels *find_kernels(const char *name) {
    if (!strcmp(name, "baseline")) return &kernels_baseline;
#ifdef HOGTRACK_X86
    __builtin_cpu_init();
    if (!strcmp(name, "avx2") && __builtin_cpu_supports("avx2")) return &kernels_avx2;
    if (!strcmp(name, "avx512") && __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl") &&
        __builtin_cpu_supports("avx512dq"))
        return &kernels_avx512;
#endif
    return NULL;
}
