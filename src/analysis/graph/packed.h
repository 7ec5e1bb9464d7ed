/* Sign sequences at two bits a neuron, most significant first, so that comparing the words
 * compares the sequences. A sign s is stored as s + 1. */
#ifndef CREASE_ANALYSIS_GRAPH_PACKED_H
#define CREASE_ANALYSIS_GRAPH_PACKED_H

#include <crease/graph.h>

static inline slong crease_packed_words(slong neurons)
{
    return neurons > 0 ? (neurons + 31) / 32 : 1;
}

static inline int crease_packed_shift(slong neuron)
{
    return 62 - 2 * (int)(neuron % 32);
}

static inline int8_t crease_packed_sign(const uint64_t *packed, slong neuron)
{
    return (int8_t)((int)(packed[neuron / 32] >> crease_packed_shift(neuron) & 3) - 1);
}

static inline void crease_packed_set(uint64_t *packed, slong neuron, int sign)
{
    int shift = crease_packed_shift(neuron);
    packed[neuron / 32] &= ~(UINT64_C(3) << shift);
    packed[neuron / 32] |= (uint64_t)(sign + 1) << shift;
}

/* packed must be zeroed. */
static inline void crease_pack(uint64_t *packed, const int8_t *signs, slong neurons)
{
    for (slong i = 0; i < neurons; i++)
        packed[i / 32] |= (uint64_t)(signs[i] + 1) << crease_packed_shift(i);
}

static inline void crease_unpack(int8_t *signs, const uint64_t *packed, slong neurons)
{
    for (slong i = 0; i < neurons; i++)
        signs[i] = crease_packed_sign(packed, i);
}

static inline int crease_packed_compare(const uint64_t *a, const uint64_t *b, slong words)
{
    for (slong w = 0; w < words; w++)
        if (a[w] != b[w])
            return a[w] < b[w] ? -1 : 1;
    return 0;
}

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

/* The graph's own signs as sorted records, which must be neither changed nor cleared. */
crease_records crease_graph_records(const crease_graph *graph);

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
