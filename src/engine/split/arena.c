#include "engine/split/arena.h"

#include "base/memory.h"

struct split_chunk {
    char *start;
    size_t size;
    split_chunk *next;
};

static void enter_chunk(split_arena *arena, split_chunk *chunk, size_t size)
{
    if (chunk->size < size) {
        crease_free_aligned(chunk->start);
        chunk->start = crease_alloc_aligned(size);
        chunk->size = size;
    }
    *arena = (split_arena){chunk->start, chunk->start + chunk->size, chunk};
}

void crease_arena_init(split_arena *arena)
{
    enter_chunk(arena, crease_alloc(1, sizeof(split_chunk)), 1 << 16);
}

void crease_arena_extend(split_arena *arena, size_t bytes)
{
    split_chunk *current = arena->chunk;
    if (!current->next)
        current->next = crease_alloc(1, sizeof(split_chunk));
    enter_chunk(arena, current->next, FLINT_MAX(bytes, (size_t)1 << 20));
}

void crease_arena_clear(split_arena *arena)
{
    for (split_chunk *chunk = arena->chunk, *next = NULL; chunk; chunk = next) {
        next = chunk->next;
        crease_free_aligned(chunk->start);
        flint_free(chunk);
    }
}
