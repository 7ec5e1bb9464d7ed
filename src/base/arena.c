#include "base/arena.h"

#include "base/memory.h"

struct crease_chunk {
    char *start;
    size_t size;
    crease_chunk *next;
};

static void enter_chunk(crease_arena *arena, crease_chunk *chunk, size_t size)
{
    if (chunk->size < size) {
        crease_free_aligned(chunk->start);
        chunk->start = crease_alloc_aligned(size);
        chunk->size = size;
    }
    *arena = (crease_arena){.chunk = chunk, .end = chunk->start + chunk->size, .top = chunk->start};
}

void crease_arena_init(crease_arena *arena)
{
    enter_chunk(arena, crease_alloc(1, sizeof(crease_chunk)), 1 << 16);
}

void crease_arena_extend(crease_arena *arena, size_t bytes)
{
    crease_chunk *current = arena->chunk;
    if (!current->next)
        current->next = crease_alloc(1, sizeof(crease_chunk));
    enter_chunk(arena, current->next, FLINT_MAX(bytes, (size_t)1 << 20));
}

void crease_arena_clear(crease_arena *arena)
{
    for (crease_chunk *chunk = arena->chunk, *next = NULL; chunk; chunk = next) {
        next = chunk->next;
        crease_free_aligned(chunk->start);
        flint_free(chunk);
    }
}
