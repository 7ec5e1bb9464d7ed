/* Incidences from signs alone. A cell lies in the closure of another exactly when the two agree
 * wherever the first is not zero. */
#include "analysis/topology/cells.h"

#include <string.h>

#include "base/bits.h"
#include "base/fail.h"
#include "base/memory.h"

enum { POLL_MASK = (1 << 12) - 1 };

typedef struct {
    const crease_records *cells;
    crease_chains *chains;
    slong count, capacity; /* of the links */
    const uint64_t *cell;
    uint64_t *zeros; /* the cell's, as the low bit of each pair */
    uint64_t *key;
    slong *reached; /* per neuron and sign, where the last search for that change ended */
} linker;

static void add_link(linker *l, slong to)
{
    crease_links *down = &l->chains->down;
    if (l->count == l->capacity) {
        l->capacity += l->capacity / 2 + 64;
        down->cells = flint_realloc(down->cells, (size_t)l->capacity * sizeof(uint32_t));
    }
    down->cells[l->count++] = (uint32_t)to;
}

/* A cell with no more zeros than its codimension is cut out by them transversally. So it is a facet
 * of just the cells in which one of them has become a sign. Such a change keeps the order of the
 * cells, so each search goes on from the last. */
static void link_simple(linker *l)
{
    const slong words = l->cells->words;
    memcpy(l->key, l->cell, (size_t)words * sizeof(uint64_t));
    for (slong w = 0; w < words; w++)
        for (uint64_t left = l->zeros[w]; left; left &= left - 1) {
            const slong neuron = 32 * w + 31 - lowest_bit(left) / 2;
            for (int up = 0; up < 2; up++) {
                slong *at = l->reached + 2 * neuron + up;
                crease_packed_set(l->key, neuron, 2 * up - 1);
                *at = crease_records_seek(l->cells, l->key, *at);
                if (crease_records_match(l->cells, *at, l->key))
                    add_link(l, *at);
            }
            l->key[w] = l->cell[w];
        }
}

/* The first neuron at which a record disagrees with the cell's non-zero signs, or -1. */
static slong first_conflict(const linker *l, const uint64_t *record)
{
    for (slong w = 0; w < l->cells->words; w++) {
        uint64_t differing = (record[w] ^ l->cell[w]) & ~(3 * l->zeros[w]);
        if (differing)
            return 32 * w + 31 - highest_bit(differing) / 2;
    }
    return -1;
}

/* Sets the key to the least sequence above a record that agrees with the cell, given their first
 * conflict. Returns false if there is none. */
static bool next_candidate(linker *l, const uint64_t *record, slong neuron)
{
    int8_t sign = crease_packed_sign(l->cell, neuron);
    if (crease_packed_sign(record, neuron) > sign) {
        do
            neuron--;
        while (neuron >= 0 && (crease_packed_sign(l->cell, neuron) != 0 ||
                               crease_packed_sign(record, neuron) > 0));
        if (neuron < 0)
            return false;
        sign = (int8_t)(crease_packed_sign(record, neuron) + 1);
    }
    for (slong w = 0; w < l->cells->words; w++) {
        uint64_t later = w == neuron / 32  ? (UINT64_C(1) << crease_packed_shift(neuron)) - 1
                         : w > neuron / 32 ? UINT64_MAX
                                           : 0;
        l->key[w] = (record[w] & ~later) | (l->cell[w] & ~l->zeros[w] & later);
    }
    crease_packed_set(l->key, neuron, sign);
    return true;
}

/* Otherwise all the cells round it are looked at, with a leap over each run of others. */
static void link_any(linker *l)
{
    const crease_records *cells = l->cells;
    for (slong at = 0; at < cells->count;) {
        const uint64_t *record = crease_record(cells, at);
        const slong conflict = first_conflict(l, record);
        if (conflict < 0 && record[cells->words] + 1 == l->cell[cells->words])
            add_link(l, at);
        if (conflict >= 0 && !next_candidate(l, record, conflict))
            return;
        at = conflict < 0 ? at + 1 : crease_records_seek(cells, l->key, at);
    }
}

static void link_cell(linker *l, slong c)
{
    const slong words = l->cells->words;
    l->cell = crease_record(l->cells, c);
    const slong codimension = (slong)l->cell[words];
    for (slong w = 0; w < words; w++)
        l->zeros[w] = l->cell[w] & UINT64_C(0x5555555555555555);
    if (codimension > 0)
        (set_size(l->zeros, words) == codimension ? link_simple : link_any)(l);
    l->chains->degree[c] = (uint8_t)codimension; /* it has 2^codimension cells round it */
    l->chains->top = FLINT_MAX(l->chains->top, codimension);
    l->chains->down.start[c + 1] = (uint32_t)l->count;
}

crease_status crease_link_cells(crease_chains *chains, const crease_records *cells, slong neurons,
                                const crease_run *run, crease_error *err)
{
    chains->count = cells->count;
    chains->degree = crease_alloc(cells->count, 1);
    chains->down.start = crease_alloc(cells->count + 1, sizeof(uint32_t));
    linker l = {.cells = cells,
                .chains = chains,
                .zeros = crease_alloc(cells->words, sizeof(uint64_t)),
                .key = crease_alloc(cells->words, sizeof(uint64_t)),
                .reached = crease_alloc(2 * neurons, sizeof(slong))};
    crease_status status = CREASE_OK;
    for (slong c = 0; c < cells->count && status == CREASE_OK; c++) {
        link_cell(&l, c);
        if (l.count > UINT32_MAX)
            status = crease_fail(err, CREASE_ELIMIT, "%ld cells have more than 2^32 incidences",
                                 cells->count);
        if (!(c & POLL_MASK) && crease_run_stopped(run))
            status = crease_fail(err, CREASE_ESTOPPED, "stopped among the cells");
    }
    flint_free(l.zeros);
    flint_free(l.key);
    flint_free(l.reached);
    return status;
}
