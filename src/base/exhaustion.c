/* Running out of memory. The allocators are the process's, hence the file-level state. */
#include "base/memory.h"

#include <stdlib.h>

#include <jansson.h>

static void (*on_exhaustion)(void);

void *crease_allocated(void *memory)
{
    if (memory)
        return memory;
    if (on_exhaustion)
        on_exhaustion();
    abort();
}

static void *allocate(size_t size)
{
    return crease_allocated(malloc(size ? size : 1));
}

static void *allocate_zeroed(size_t count, size_t size)
{
    return crease_allocated(calloc(count ? count : 1, size ? size : 1));
}

static void *reallocate(void *memory, size_t size)
{
    return crease_allocated(realloc(memory, size ? size : 1));
}

static void *reallocate_for_gmp(void *memory, size_t old_size, size_t size)
{
    (void)old_size;
    return reallocate(memory, size);
}

void crease_on_out_of_memory(void (*handler)(void))
{
    on_exhaustion = handler;
    __flint_set_memory_functions(allocate, allocate_zeroed, reallocate, free);
    mp_set_memory_functions(allocate, reallocate_for_gmp, NULL);
    json_set_alloc_funcs(allocate, free);
}
