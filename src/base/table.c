#include "base/table.h"

#include <string.h>

#include "base/memory.h"
#include "base/packed.h"
#include "base/rng.h"

enum { LOOK_AHEAD = 16 };

void crease_table_init(crease_table *table, slong words)
{
    *table = (crease_table){
        .words = words, .slot_count = 16, .slots = crease_alloc(16, sizeof(uint32_t))};
}

void crease_table_clear(crease_table *table)
{
    flint_free(table->keys);
    flint_free(table->slots);
}

static uint64_t hash_of(const crease_table *table, const uint64_t *key)
{
    uint64_t hash = 0;
    for (slong k = 0; k < table->words; k++)
        hash = crease_mix(hash ^ key[k]);
    return hash;
}

void crease_table_prefetch(const crease_table *table, const uint64_t *key)
{
    __builtin_prefetch(table->slots + (hash_of(table, key) & ((uint64_t)table->slot_count - 1)));
}

/* The slot that holds key, or the empty one where it belongs. At most half are taken. */
static uint32_t *slot_of(const crease_table *table, const uint64_t *key)
{
    uint64_t hash = hash_of(table, key), mask = (uint64_t)table->slot_count - 1;
    for (;; hash++) {
        uint32_t *slot = table->slots + (hash & mask);
        if (!*slot ||
            crease_packed_compare(crease_table_key(table, *slot - 1), key, table->words) == 0)
            return slot;
    }
}

slong crease_table_find(const crease_table *table, const uint64_t *key)
{
    return (slong)*slot_of(table, key) - 1;
}

slong crease_table_insert(crease_table *table, const uint64_t *key)
{
    uint32_t *slot = slot_of(table, key);
    if (*slot)
        return *slot - 1;
    size_t size = (size_t)table->words * sizeof(uint64_t);
    table->keys = crease_reserve(table->keys, &table->capacity, table->count + 1, size);
    memcpy(table->keys + table->count * table->words, key, size);
    *slot = (uint32_t)++table->count;
    if (2 * table->count > table->slot_count) {
        flint_free(table->slots);
        table->slot_count *= 2;
        table->slots = crease_alloc(table->slot_count, sizeof(uint32_t));
        for (slong number = 0; number < table->count; number++) {
            if (number + LOOK_AHEAD < table->count)
                crease_table_prefetch(table, crease_table_key(table, number + LOOK_AHEAD));
            *slot_of(table, crease_table_key(table, number)) = (uint32_t)number + 1;
        }
    }
    return table->count - 1;
}
