#include "base/memory.h"

#include <string.h>

void *crease_alloc(slong count, size_t size)
{
    return flint_calloc((size_t)FLINT_MAX(count, 1), FLINT_MAX(size, 1));
}

void *crease_reserve(void *items, slong *capacity, slong needed, size_t size)
{
    if (!capacity || (items && needed <= *capacity))
        return items;
    slong grown = FLINT_MAX(FLINT_MAX(needed, 1), 2 * *capacity);
    if (!items)
        *capacity = 0;
    size_t total = 0;
    char *bytes = __builtin_mul_overflow(grown, size, &total)
                      ? crease_allocated(NULL)
                      : flint_realloc(items, FLINT_MAX(total, 1));
    memset(bytes + (size_t)*capacity * size, 0, (size_t)(grown - *capacity) * size);
    *capacity = grown;
    return bytes;
}

enum { CACHE_LINE = 64 };

/* The byte before the result holds its distance from the start of the allocation. */
void *crease_alloc_aligned(size_t bytes)
{
    unsigned char *start = flint_malloc(bytes + 2 * (size_t)CACHE_LINE);
    unsigned char *aligned = start + CACHE_LINE - (uintptr_t)start % CACHE_LINE;
    aligned[-1] = (unsigned char)(aligned - start);
    return aligned;
}

void *crease_zeros_aligned(size_t bytes)
{
    return memset(crease_alloc_aligned(bytes), 0, bytes);
}

void crease_free_aligned(void *memory)
{
    unsigned char *aligned = memory;
    if (aligned)
        flint_free(aligned - aligned[-1]);
}

char *crease_vformat(const char *format, va_list arguments)
{
    if (!format)
        return crease_alloc(1, 1);
    va_list again;
    va_copy(again, arguments);
    int length = vsnprintf(NULL, 0, format, again);
    va_end(again);
    char *text = crease_alloc(length + 1, 1);
    vsnprintf(text, (size_t)length + 1, format, arguments);
    return text;
}

char *crease_format(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = crease_vformat(format, arguments);
    va_end(arguments);
    return text;
}

fmpz *crease_integers_new(slong count)
{
    return crease_alloc(count, sizeof(fmpz));
}

void crease_integers_free(fmpz *integers, slong count)
{
    for (slong i = 0; integers && i < count; i++)
        fmpz_clear(integers + i);
    flint_free(integers);
}

fmpq *crease_rationals_new(slong count)
{
    fmpq *rationals = crease_alloc(count, sizeof(fmpq));
    for (slong i = 0; i < count; i++)
        fmpq_init(rationals + i);
    return rationals;
}

void crease_rationals_free(fmpq *rationals, slong count)
{
    for (slong i = 0; rationals && i < count; i++)
        fmpq_clear(rationals + i);
    flint_free(rationals);
}
