/* Memory as the library hands it out and takes it back. Nothing here returns NULL; see
 * crease_on_out_of_memory. A negative count is taken for 0. Unless it has a release function of its
 * own, all is released with flint_free. */
#ifndef CREASE_MEMORY_H
#define CREASE_MEMORY_H

#include <stdarg.h>

#include <crease/number.h>

CREASE_BEGIN_DECLS

/* `count` zeroed items; count may be 0. */
void *crease_alloc(slong count, size_t size);

/* Returns items with room for at least `needed`, growing geometrically and zeroing the new room. */
void *crease_reserve(void *items, slong *capacity, slong needed, size_t size);

/* Text formatted as by printf. */
char *crease_format(const char *format, ...) __attribute__((format(printf, 1, 2)));
char *crease_vformat(const char *format, va_list arguments) __attribute__((format(printf, 1, 0)));

/* Zeroed vectors of exact numbers, which unlike FLINT's may be empty or NULL. */
fmpz *crease_integers_new(slong count);
void crease_integers_free(fmpz *integers, slong count);
fmpq *crease_rationals_new(slong count);
void crease_rationals_free(fmpq *rationals, slong count);

/* GMP and FLINT cannot recover when memory runs out, and by default they print and abort. After
 * this call they, and Jansson, call handler instead, on any thread and perhaps on several at once.
 * It must not return or allocate. This replaces those libraries' allocation functions by malloc's
 * for the whole process, so call it at the start. A NULL handler aborts. */
void crease_on_out_of_memory(void (*handler)(void));

CREASE_END_DECLS

#endif
