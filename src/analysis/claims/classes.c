/* Lemma 3.2. A cell off a neuron is untouched if zeroing that sign gives no cell. Otherwise it must
 * be a half: that cell is a facet of it, and flipping the sign gives the other half. So each cell
 * that is not untouched is found from a cell on the neuron, and those are far fewer. */
#include "analysis/claims/evidence.h"

#include <string.h>

#include "base/memory.h"
#include "base/packed.h"

enum { LOOK_AHEAD = 4 };

typedef struct {
    const crease_cell_list *cells;
    crease_cell_classes *classes;
    uint64_t *key;
    slong odd_neuron, odd_cell; /* the first neuron with an unclassified cell, and that cell */
} classifier;

/* Classifies the cells on either side of `wall`, whose signs are in the key. */
static void classify_sides(classifier *c, slong wall, slong neuron)
{
    const int32_t *dims = c->cells->dims;
    slong sides[2];
    for (int s = 0; s < 2; s++) {
        crease_packed_set(c->key, neuron, 2 * s - 1);
        sides[s] = crease_table_find(&c->cells->signs, c->key);
    }
    crease_packed_set(c->key, neuron, 0);
    bool halved = sides[0] >= 0 && sides[1] >= 0 && dims[sides[0]] == dims[wall] + 1 &&
                  dims[sides[1]] == dims[wall] + 1;
    crease_cell_classes *classes = c->classes + neuron;
    classes->on_neuron++;
    *(halved ? &classes->halves : &classes->unclassified) += (sides[0] >= 0) + (sides[1] >= 0);
    if (classes->unclassified > 0 && neuron < c->odd_neuron) {
        c->odd_neuron = neuron;
        c->odd_cell = sides[0] >= 0 ? sides[0] : sides[1];
    }
}

static void prefetch_sides(classifier *c, slong wall, slong neuron)
{
    (void)wall;
    for (int sign = -1; sign <= 1; sign += 2) {
        crease_packed_set(c->key, neuron, sign);
        crease_table_prefetch(&c->cells->signs, c->key);
    }
    crease_packed_set(c->key, neuron, 0);
}

/* A zero is the one sign that is packed with its low bit set. */
static void for_each_zero(classifier *c, slong wall,
                          void (*act)(classifier *c, slong wall, slong neuron))
{
    const crease_table *signs = &c->cells->signs;
    memcpy(c->key, crease_table_key(signs, wall), (size_t)signs->words * sizeof(uint64_t));
    for (slong w = 0; w < signs->words; w++)
        for (uint64_t zeros = c->key[w] & 0x5555555555555555U; zeros; zeros &= zeros - 1)
            act(c, wall, 32 * w + 31 - __builtin_ctzll(zeros) / 2);
}

static void conclude(crease_finding *finding, const crease_evidence *e, const classifier *c)
{
    slong neurons = e->net->neurons;
    if (c->odd_neuron == neurons) {
        crease_conclude(finding, CREASE_HOLDS, "for all %ld cells and every neuron",
                        e->cells.count);
        return;
    }
    crease_conclude(finding, CREASE_FAILS,
                    "a cell ends on the neuron, but no other half lies beyond");
    crease_blame_neuron(finding, c->odd_neuron);
    int8_t *signs = crease_alloc(neurons, 1);
    crease_unpack(signs, crease_table_key(&e->cells.signs, c->odd_cell), neurons);
    crease_show_cell(finding, e, signs);
    flint_free(signs);
}

void crease_judge_classes(crease_finding *finding, crease_evidence *e)
{
    slong neurons = e->net->neurons;
    if (neurons == 0) {
        crease_conclude(finding, CREASE_NOT_APPLICABLE, "there is no neuron");
        return;
    }
    if (!crease_need(e, CREASE_PART_CELLS, finding))
        return;
    classifier c = {.cells = &e->cells,
                    .classes = crease_alloc(neurons, sizeof(crease_cell_classes)),
                    .key = crease_alloc(e->cells.signs.words, sizeof(uint64_t)),
                    .odd_neuron = neurons};
    slong count = e->cells.signs.count, done = 0;
    for (; done < count && !crease_run_stopped(e->domain.run); done++) {
        for_each_zero(&c, FLINT_MIN(done + LOOK_AHEAD, count - 1), prefetch_sides);
        for_each_zero(&c, done, classify_sides);
    }
    flint_free(c.key);
    if (done < count) {
        crease_conclude(finding, CREASE_UNDECIDED, "stopped");
        flint_free(c.classes);
        return;
    }
    for (crease_cell_classes *at = c.classes; at < c.classes + neurons; at++)
        at->untouched = count - at->on_neuron - at->halves - at->unclassified;
    e->result->classes = c.classes;
    conclude(finding, e, &c);
}
