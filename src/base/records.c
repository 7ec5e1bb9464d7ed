#include "base/records.h"

#include <stdlib.h>
#include <string.h>

crease_records crease_records_new(slong neurons, slong extra)
{
    slong words = crease_packed_words(neurons);
    return (crease_records){.words = words, .stride = words + extra};
}

void crease_records_clear(crease_records *records)
{
    flint_free(records->items);
    *records = (crease_records){.words = records->words, .stride = records->stride};
}

static size_t bytes(const crease_records *records, slong count)
{
    return (size_t)(count * records->stride) * sizeof(uint64_t);
}

/* Unlike crease_reserve this leaves the spare room untouched, so that it takes no memory. */
static void make_room(crease_records *records, slong capacity)
{
    records->items = flint_realloc(records->items, bytes(records, capacity));
    records->capacity = capacity;
}

uint64_t *crease_records_push(crease_records *records)
{
    if (records->count == records->capacity)
        make_room(records, records->count + records->count / 2 + 32);
    return memset(crease_record(records, records->count++), 0, bytes(records, 1));
}

void crease_records_take(crease_records *records, crease_records *from)
{
    if (records->count == 0) {
        crease_records held = *records;
        *records = *from;
        *from = held;
    } else if (from->count > 0) {
        make_room(records, records->count + from->count);
        memcpy(crease_record(records, records->count), from->items, bytes(from, from->count));
        records->count += from->count;
    }
    crease_records_clear(from);
}

static int compare_records(const void *a, const void *b, void *stride)
{
    return crease_packed_compare(a, b, *(const slong *)stride);
}

void crease_records_sort(crease_records *records)
{
    if (records->count > 1)
        qsort_r(records->items, (size_t)records->count, bytes(records, 1), compare_records,
                &records->stride);
}

static bool is_below(const crease_records *records, slong index, const uint64_t *key)
{
    return crease_packed_compare(crease_record(records, index), key, records->words) < 0;
}

slong crease_records_seek(const crease_records *records, const uint64_t *key, slong from)
{
    slong low = from, high = from;
    for (slong step = 1; high < records->count && is_below(records, high, key); step *= 2) {
        low = high + 1;
        high += step;
    }
    high = FLINT_MIN(high, records->count);
    while (low < high) {
        slong middle = (low + high) / 2;
        if (is_below(records, middle, key))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}
