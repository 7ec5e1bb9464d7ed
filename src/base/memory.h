/* Allocation through FLINT, which never returns NULL: check sizes that come from a file first.
 * Unless it says otherwise, all here is released with flint_free. */
#ifndef CREASE_BASE_MEMORY_H
#define CREASE_BASE_MEMORY_H

#include <stdarg.h>

#include <crease/number.h>

/* `count` zeroed items; count may be 0. */
void *crease_alloc(slong count, size_t size);

/* Returns items with room for at least `needed`, growing geometrically and zeroing the new room. */
void *crease_reserve(void *items, slong *capacity, slong needed, size_t size);

/* Uninitialised memory on a cache line of its own, with its own release function. */
void *crease_alloc_aligned(size_t bytes);
void crease_free_aligned(void *memory);

/* Text formatted as by printf. */
char *crease_format(const char *format, ...) __attribute__((format(printf, 1, 2)));
char *crease_vformat(const char *format, va_list arguments) __attribute__((format(printf, 1, 0)));

/* Zeroed vectors of exact numbers, which unlike FLINT's may be empty or NULL. */
fmpz *crease_integers_new(slong count);
void crease_integers_free(fmpz *integers, slong count);
fmpq *crease_rationals_new(slong count);
void crease_rationals_free(fmpq *rationals, slong count);

#endif
