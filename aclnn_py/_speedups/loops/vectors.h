/* Eight floats at a time, read from and written to any kind, at any alignment. */
#pragma once
#include <stdint.h>
#include <string.h>

#include "loops.h"

#define LANES 8
#define INLINE static inline __attribute__((always_inline))
/* Calls `function(..., kind)` with a constant kind, so that each gets its own machine code. */
#define FOR_KIND(kind, function, ...)                     \
    ((kind) == FLOAT32   ? function(__VA_ARGS__, FLOAT32) \
     : (kind) == FLOAT16 ? function(__VA_ARGS__, FLOAT16) \
                         : function(__VA_ARGS__, BFLOAT16))

typedef float Floats __attribute__((vector_size(32)));
typedef uint32_t Bits __attribute__((vector_size(32)));
typedef uint16_t Halves __attribute__((vector_size(16)));

#if defined(__x86_64__)
#include <immintrin.h>
INLINE Floats from_float16(Halves x) { return (Floats)_mm256_cvtph_ps((__m128i)x); }
INLINE Halves to_float16(Floats x) { return (Halves)_mm256_cvtps_ph((__m256)x, 0); }
INLINE Bits widened(Halves x) { return (Bits)_mm256_cvtepu16_epi32((__m128i)x); }
INLINE Halves narrowed(Bits x) {
    __m128i high = _mm256_extracti128_si256((__m256i)x, 1);
    return (Halves)_mm_packus_epi32(_mm256_castsi256_si128((__m256i)x), high);
}
#elif defined(__aarch64__)
#include <arm_neon.h>
typedef union {
    Floats floats;
    float32x4_t halves[2];
    uint32x4_t bits[2];
} Pair;
INLINE Floats from_float16(Halves x) {
    float16x8_t in = (float16x8_t)x;
    return (Pair){.halves = {vcvt_f32_f16(vget_low_f16(in)), vcvt_high_f32_f16(in)}}.floats;
}
INLINE Halves to_float16(Floats x) {
    Pair in = {x};
    return (Halves)vcvt_high_f16_f32(vcvt_f16_f32(in.halves[0]), in.halves[1]);
}
INLINE Bits widened(Halves x) {
    uint16x8_t in = (uint16x8_t)x;
    return (Bits)(Pair){.bits = {vmovl_u16(vget_low_u16(in)), vmovl_high_u16(in)}}.floats;
}
INLINE Halves narrowed(Bits x) {
    Pair in = {(Floats)x};
    return (Halves)vmovn_high_u32(vmovn_u32(in.bits[0]), in.bits[1]);
}
#else
#error "The loops need x86-64 or aarch64."
#endif

INLINE Floats from_halves(Halves x, Kind kind) {
    return kind == FLOAT16 ? from_float16(x) : (Floats)(widened(x) << 16);
}

/* To nearest, and ties to even. Not for NaN. */
INLINE Halves to_halves(Floats x, Kind kind) {
    if (kind == FLOAT16) return to_float16(x);
    return narrowed(((Bits)x + 0x7FFF + ((Bits)x >> 16 & 1)) >> 16);
}

INLINE Floats load(const void* from, Kind kind) {
    Floats floats;
    Halves halves;
    if (kind == FLOAT32) return memcpy(&floats, from, sizeof floats), floats;
    return memcpy(&halves, from, sizeof halves), from_halves(halves, kind);
}

INLINE void store(void* to, Floats x, Kind kind) {
    Halves halves = to_halves(x, kind);
    memcpy(to, kind == FLOAT32 ? (void*)&x : (void*)&halves, LANES * width_of(kind));
}

/* The same for up to eight elements with any stride. The other lanes are zero. */
INLINE Floats load_some(const char* from, ptrdiff_t stride, ptrdiff_t count, Kind kind) {
    char packed[sizeof(Floats)] = {0};
    for (ptrdiff_t at = 0; at < count; at++) {
        memcpy(packed + at * width_of(kind), from + at * stride, width_of(kind));
    }
    return load(packed, kind);
}

INLINE void store_some(char* to, ptrdiff_t stride, ptrdiff_t count, Floats x, Kind kind) {
    char packed[sizeof(Floats)];
    store(packed, x, kind);
    for (ptrdiff_t at = 0; at < count; at++) {
        memcpy(to + at * stride, packed + at * width_of(kind), width_of(kind));
    }
}

INLINE ptrdiff_t least(ptrdiff_t a, ptrdiff_t b) { return a < b ? a : b; }
INLINE Floats all(float x) { return (Floats){x, x, x, x, x, x, x, x}; }
INLINE Bits are_nan(Floats x) { return (Bits)(x != x); }
INLINE bool any(Bits x) { return x[0] | x[1] | x[2] | x[3] | x[4] | x[5] | x[6] | x[7]; }
INLINE float sum(Floats x) { return ((x[0] + x[4]) + (x[2] + x[6])) + ((x[1] + x[5]) + (x[3] + x[7])); }
