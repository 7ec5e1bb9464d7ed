/* The kernel is a set of headers, compiled once for each instruction set after its lanes_*.h. */
#ifndef CREASE_ENGINE_SPLIT_KERNEL_INLINE_H
#define CREASE_ENGINE_SPLIT_KERNEL_INLINE_H

#include "engine/split/worker.h"

#if defined(__has_feature)
#if __has_feature(address_sanitizer)
#define KERNEL_SANITIZED
#endif
#elif defined(__SANITIZE_ADDRESS__)
#define KERNEL_SANITIZED
#endif

/* Inlining is what makes a size or a flag constant, so an optimised build is not left the choice.
 * Under a sanitizer that would take minutes to compile. */
#if defined(__OPTIMIZE__) && !defined(KERNEL_SANITIZED)
#define INLINE static inline __attribute__((always_inline))
#define UNROLL _Pragma("GCC unroll 10")
#else
#define INLINE static __attribute__((noinline, unused))
#define UNROLL
#endif

/* A loop over the coordinates, which a constant size turns into straight code on registers. */
#define EACH_BELOW(k, count) UNROLL for (int(k) = 0; (k) < (count); (k)++)

#define OUT_OF_LINE static __attribute__((noinline))
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)

/* Byte i is bit i of an 8-bit mask. */
INLINE uint64_t bits_to_bytes(unsigned mask)
{
    uint64_t isolated = mask * UINT64_C(0x0101010101010101) & UINT64_C(0x8040201008040201);
    return (isolated + UINT64_C(0x7F7F7F7F7F7F7F7F)) >> 7 & UINT64_C(0x0101010101010101);
}

/* A mask of the first `count` lanes. */
INLINE unsigned first_lanes(slong count)
{
    return (1U << (count < LANES ? count : LANES)) - 1;
}

#endif
