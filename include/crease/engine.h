/* Counting and visiting the regions of a network. */
#ifndef CREASE_ENGINE_H
#define CREASE_ENGINE_H

#include <crease/box.h>
#include <crease/net.h>
#include <crease/run.h>

CREASE_BEGIN_DECLS

#define CREASE_CHECKPOINT_SECONDS 60

typedef enum { CREASE_ENGINE_AUTO, CREASE_ENGINE_SPLIT, CREASE_ENGINE_SIMPLEX } crease_engine;

/* One region, valid only during the visit. */
typedef struct {
    const int8_t *signs; /* -1, 0 or 1 for each neuron */
    bool bounded;
    slong degree; /* its facets, walls not counted */
    /* Facet f has the region's signs, except for zeros at the neurons
     * facet_zeros[facet_start[f]] .. facet_zeros[facet_start[f + 1] - 1]. These increase, and
     * facets are in order of their first zero. */
    const slong *facet_start, *facet_zeros;
} crease_region;

/* Called once for each region, in no fixed order. Calls with different `worker` numbers, which are
 * below crease_run_threads, may overlap. Returning false ends the work with CREASE_ESTOPPED. */
typedef bool (*crease_region_visitor)(void *context, int worker, const crease_region *region);

/* Zeroed options, or NULL, count regions on all of R^d with one thread. */
typedef struct {
    const crease_box *box;
    crease_engine engine;
    bool cells; /* count the cells of every dimension too */
    const crease_run *run;
    crease_region_visitor visit;
    void *context; /* for visit */
    /* A file in which the split engine keeps its progress, every checkpoint_seconds and when it
     * ends, and from which it resumes if the file exists. Not for use with a visitor. It makes
     * the split engine the automatic choice even where that is far slower. 0 seconds stand for
     * CREASE_CHECKPOINT_SECONDS. If only the last write fails, the count succeeds, and fills err.
     */
    const char *checkpoint;
    double checkpoint_seconds;
} crease_count_options;

typedef struct {
    fmpz_t regions, bounded;
    slong degree_count; /* degrees[k] regions have degree k, for k < degree_count */
    fmpz *degrees;
    slong cell_count; /* d + 1 if cells were counted, else 0 */
    fmpz *cells;      /* cells[k] is N_k */
    bool generic;
    bool complete; /* if false, every field covers only the regions that were reached */
} crease_counts;

void crease_counts_init(crease_counts *counts);
void crease_counts_clear(crease_counts *counts);

/* The mean degree of the regions counted, or 0 if there are none. */
void crease_counts_average_degree(fmpq_t average, const crease_counts *counts);

/* Enumerates the regions of net and replaces counts. The result does not depend on the engine or
 * on the threads. Fails with CREASE_ESHAPE if the box has another dimension, with CREASE_ELIMIT
 * if the job is beyond the chosen engine, with CREASE_EINPUT or CREASE_EIO on a checkpoint
 * that does not fit or cannot be written, and with CREASE_ESTOPPED, leaving partial counts. */
crease_status crease_count(crease_counts *counts, const crease_net *net,
                           const crease_count_options *options, crease_error *err);

/* The same with the boundaries between the classes cutting too; see classes.h. With more than two
 * outputs it walks once for each, and a checkpoint or a visitor is CREASE_EUNSUPPORTED. */
crease_status crease_count_classes(crease_counts *counts, const crease_net *net,
                                   const crease_count_options *options, crease_error *err);

CREASE_END_DECLS

#endif
