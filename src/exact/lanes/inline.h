/* What code over lanes is written with. Such code is compiled once for each instruction set, after
 * that set's header from this folder. */
#ifndef CREASE_EXACT_LANES_INLINE_H
#define CREASE_EXACT_LANES_INLINE_H

#include "exact/isa.h"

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

#endif
