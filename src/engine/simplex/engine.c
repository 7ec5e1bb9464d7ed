#include "engine/simplex/engine.h"

#include "base/memory.h"
#include "engine/counts.h"
#include "engine/simplex/flood.h"

typedef struct {
    const crease_count_options *options;
    crease_counts *parts; /* one per worker */
    atomic_bool generic;
} tally;

static bool count_region(void *context, const crease_step *step)
{
    tally *self = context;
    const crease_count_options *options = self->options;
    crease_counts *part = self->parts + step->worker;
    const fmpz one = 1;
    crease_counts_add_regions(part, step->region->degree, &one);
    fmpz_add_ui(part->bounded, part->bounded, step->region->bounded);
    bool generic = atomic_load(&self->generic);
    crease_probe_census(part->cell_count ? part->cells : NULL, &generic, step->probe, options->run);
    if (!generic)
        atomic_store(&self->generic, false);
    /* A stop may have cut the census short, even in the last region. */
    return (!options->visit || options->visit(options->context, step->worker, step->region)) &&
           !crease_run_stopped(options->run);
}

crease_status crease_simplex_count(crease_counts *counts, const crease_net *net,
                                   const crease_count_options *options, crease_error *err)
{
    int threads = crease_run_threads(options->run);
    tally self = {options, crease_alloc(threads, sizeof(crease_counts)), true};
    for (int worker = 0; worker < threads; worker++) {
        crease_counts_init(self.parts + worker);
        crease_counts_reset(self.parts + worker, counts->cell_count);
    }
    crease_space *space = crease_space_new(net, options->box);
    crease_flood walk = {
        .space = space, .run = options->run, .examine = count_region, .context = &self};
    slong visited;
    crease_status status = crease_flood_run(&visited, &walk, err);
    crease_space_free(space);
    for (int worker = 0; worker < threads; worker++) {
        crease_counts_add(counts, self.parts + worker);
        crease_counts_clear(self.parts + worker);
    }
    counts->generic = atomic_load(&self.generic);
    flint_free(self.parts);
    return status;
}
