/* A set of keys of one size, numbered in the order of their insertion. */
#ifndef CREASE_BASE_TABLE_H
#define CREASE_BASE_TABLE_H

#include <crease/number.h>

#define CREASE_MAX_TABLE 1000000000

typedef struct {
    slong words, count, capacity; /* a key has `words` words */
    uint64_t *keys;
    slong slot_count;
    uint32_t *slots; /* 1 + a key's number, or 0 */
} crease_table;

void crease_table_init(crease_table *table, slong words);
void crease_table_clear(crease_table *table);

/* The number of key, or -1. Threads may look up together while none inserts. */
slong crease_table_find(const crease_table *table, const uint64_t *key);

/* The number of key, which is added if it is new. There must be fewer than CREASE_MAX_TABLE. */
slong crease_table_insert(crease_table *table, const uint64_t *key);

/* Starts to fetch the memory that finding or adding key will need. */
void crease_table_prefetch(const crease_table *table, const uint64_t *key);

static inline const uint64_t *crease_table_key(const crease_table *table, slong number)
{
    return table->keys + number * table->words;
}

#endif
