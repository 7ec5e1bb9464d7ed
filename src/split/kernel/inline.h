/* The kernel is a set of headers, compiled once for each instruction set after its lanes_*.h. */
#ifndef CREASE_SPLIT_KERNEL_INLINE_H
#define CREASE_SPLIT_KERNEL_INLINE_H

#include "split/worker.h"

/* Inlining is what makes a size or a flag constant, so an optimised build is not left the choice.
 */
#if defined(__OPTIMIZE__) && !defined(__SANITIZE_ADDRESS__)
#define INLINE static inline __attribute__((always_inline))
#else
#define INLINE static inline
#endif
#define OUT_OF_LINE static __attribute__((noinline))
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)

/* A mask of the first `count` lanes, for a positive count. */
INLINE unsigned first_lanes(slong count)
{
    return (1U << (count < LANES ? count : LANES)) - 1;
}

#endif
