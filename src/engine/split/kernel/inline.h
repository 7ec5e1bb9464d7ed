/* The kernel is a set of headers, compiled once for each instruction set after its sides_*.h. */
#ifndef CREASE_ENGINE_SPLIT_KERNEL_INLINE_H
#define CREASE_ENGINE_SPLIT_KERNEL_INLINE_H

#include "engine/split/worker.h"
#include "exact/lanes/inline.h"

/* Byte i is bit i of an 8-bit mask. */
INLINE uint64_t bits_to_bytes(unsigned mask)
{
    uint64_t isolated = mask * UINT64_C(0x0101010101010101) & UINT64_C(0x8040201008040201);
    return (isolated + UINT64_C(0x7F7F7F7F7F7F7F7F)) >> 7 & UINT64_C(0x0101010101010101);
}

INLINE unsigned without_first(unsigned lane_mask)
{
    return lane_mask & (lane_mask - 1);
}

/* A mask of the first `count` lanes. */
INLINE unsigned first_lanes(slong count)
{
    return (1U << (count < LANES ? count : LANES)) - 1;
}

#endif
