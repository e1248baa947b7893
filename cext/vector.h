/* Vectors as wide as the instruction set being compiled, for loops the compiler cannot vectorise. */
#ifndef HOGTRACK_VECTOR_H
#define HOGTRACK_VECTOR_H

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "kernels.h"

#if defined(__AVX512BW__)
#define LANES 64
#elif defined(__AVX2__)
#define LANES 32
#else
#define LANES 16
#endif

#define INLINE static inline __attribute__((always_inline))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define CLAMP(value, low, high) MIN(MAX(value, low), high)

typedef uint8_t Line __attribute__((vector_size(16)));
typedef uint8_t Bytes __attribute__((vector_size(LANES)));
typedef uint16_t Words __attribute__((vector_size(LANES)));
typedef int16_t Shorts __attribute__((vector_size(LANES)));
typedef uint32_t Quads __attribute__((vector_size(LANES)));
typedef uint64_t Longs __attribute__((vector_size(LANES)));

INLINE Bytes load(const void *from) {
    Bytes value;
    memcpy(&value, from, LANES);
    return value;
}

INLINE void store(void *to, Bytes value) { memcpy(to, &value, LANES); }

INLINE int any(Longs mask) {
    uint64_t bits = 0;
    for (int i = 0; i < LANES / 8; i++) bits |= mask[i];
    return bits != 0;
}

#endif
