/* Sorted lists of sign sequences, with some words of data to each. */
#ifndef CREASE_BASE_RECORDS_H
#define CREASE_BASE_RECORDS_H

#include "base/packed.h"

/* A list of records of `stride` words, each of which starts with a sequence of `words` words. */
typedef struct {
    slong words, stride, count, capacity;
    uint64_t *items;
} crease_records;

static inline uint64_t *crease_record(const crease_records *records, slong index)
{
    return records->items + index * records->stride;
}

/* An empty list whose records have `extra` words after the sequence. */
crease_records crease_records_new(slong neurons, slong extra);

/* Releases the records, leaving an empty list. */
void crease_records_clear(crease_records *records);

/* Appends a zeroed record. */
uint64_t *crease_records_push(crease_records *records);

/* Moves all of `from` to the end of records. */
void crease_records_take(crease_records *records, crease_records *from);

/* Sorts by the whole record, and so by sequence first. */
void crease_records_sort(crease_records *records);

/* In sorted records, the first index whose sequence is not below key, which must be at least
 * `from`. Time: O(log(result - from)). */
slong crease_records_seek(const crease_records *records, const uint64_t *key, slong from);

/* Whether index is within the list and its record has the sequence key. */
static inline bool crease_records_match(const crease_records *records, slong index,
                                        const uint64_t *key)
{
    return index < records->count &&
           crease_packed_compare(crease_record(records, index), key, records->words) == 0;
}

#endif
