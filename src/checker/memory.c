#include "checker.h"

#include <stdlib.h>

static void *or_abort(void *memory)
{
    if (memory == NULL) {
        fputs("crease-check: out of memory\n", stderr);
        abort();
    }
    return memory;
}

void *new_array(size_t count, size_t size)
{
    return or_abort(calloc(count > 0 ? count : 1, size));
}

void *reserve(void *array, size_t *room, size_t needed, size_t size)
{
    if (needed <= *room)
        return array;
    *room = 2 * needed;
    return or_abort(needed <= SIZE_MAX / 2 / size ? realloc(array, *room * size) : NULL);
}

mpz_ptr new_integers(size_t count)
{
    mpz_ptr integers = new_array(count, sizeof *integers);
    for (size_t i = 0; i < count; i++)
        mpz_init(integers + i);
    return integers;
}

void free_integers(mpz_ptr integers, size_t count)
{
    for (size_t i = 0; i < count; i++)
        mpz_clear(integers + i);
    free(integers);
}
