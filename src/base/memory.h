/* The public allocation functions, and aligned memory. Check sizes that come from a file first. */
#ifndef CREASE_BASE_MEMORY_H
#define CREASE_BASE_MEMORY_H

#include <crease/memory.h>

/* Uninitialised memory on a cache line of its own, with its own release function. */
void *crease_alloc_aligned(size_t bytes);
/* The same, zeroed. Every page is written, so none faults twice by being read first. */
void *crease_zeros_aligned(size_t bytes);
void crease_free_aligned(void *memory);

/* Returns what a system call allocated, or if that is NULL runs out of memory as FLINT would. */
void *crease_allocated(void *memory);

#endif
