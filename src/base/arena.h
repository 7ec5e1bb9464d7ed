/* Memory that is released in the reverse order of its allocation, and never moves. */
#ifndef CREASE_BASE_ARENA_H
#define CREASE_BASE_ARENA_H

#include <stddef.h>

typedef struct crease_chunk crease_chunk;

/* A copy of an arena is a mark: assigning it back releases all that was taken since. `top` is last
 * so that a copy reads it alone: a wider load would wait for the store that has just moved it. */
typedef struct {
    crease_chunk *chunk;
    char *end, *top;
} crease_arena;

/* Clear takes the arena as init left it. */
void crease_arena_init(crease_arena *arena);
void crease_arena_clear(crease_arena *arena);

/* Moves on to a chunk with room for `bytes`. */
void crease_arena_extend(crease_arena *arena, size_t bytes);

/* Uninitialised memory, aligned to 64 bytes. */
static inline void *arena_take(crease_arena *arena, size_t bytes)
{
    bytes = (bytes + 63) & ~(size_t)63;
    if (__builtin_expect((size_t)(arena->end - arena->top) < bytes, 0))
        crease_arena_extend(arena, bytes);
    arena->top += bytes;
    return arena->top - bytes;
}

/* Gives back all but `bytes` of the last memory that was taken. */
static inline void arena_shorten(crease_arena *arena, void *taken, size_t bytes)
{
    arena->top = (char *)taken + ((bytes + 63) & ~(size_t)63);
}

#endif
