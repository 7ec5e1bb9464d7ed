/* The ways into the engines, and the choice between them. */
#include "engine/counts.h"

#include "base/fail.h"
#include "base/memory.h"
#include "engine/simplex/engine.h"
#include "engine/split/job.h"
#include "engine/split/pool.h"

/* The split engine pays for every vertex of a region, and the simplex engine for every facet. The
 * first is far ahead until regions have thousands of vertices; on a box they start with 2^dim. In a
 * huge cube each vertex takes integers, so the lead ends sooner. */
enum { AUTO_MAX_BOX_DIM = 9, AUTO_MAX_HUGE_DIM = 5 };

bool crease_count_uses_simplex(const crease_net *net, const crease_count_options *options)
{
    if (options->engine != CREASE_ENGINE_AUTO || options->checkpoint)
        return options->engine == CREASE_ENGINE_SIMPLEX;
    return options->box ? net->dim > AUTO_MAX_BOX_DIM
                        : crease_split_huge_dimension(net) > AUTO_MAX_HUGE_DIM;
}

static crease_status check_options(const crease_walk_options *options, crease_error *err)
{
    if ((unsigned)options->engine > CREASE_ENGINE_SIMPLEX)
        return crease_fail(err, CREASE_EINPUT, "there is no engine %d", (int)options->engine);
    if (options->limit < 0)
        return crease_fail(err, CREASE_EINPUT, "`limit` is negative");
    if (!options->nearest_first && (options->from || options->limit))
        return crease_fail(err, CREASE_EINPUT, "`from` and `limit` need `nearest_first`");
    if (options->nearest_first && options->engine == CREASE_ENGINE_SPLIT)
        return crease_fail(err, CREASE_EINPUT, "only the simplex engine can go nearest first");
    return CREASE_OK;
}

static crease_status walk_scene(crease_counts *counts, crease_scene *scene,
                                const crease_walk_options *options, crease_error *err)
{
    const crease_domain *domain = &scene->domain;
    const crease_count_options choice = {.box = domain->box, .engine = options->engine};
    if (!options->nearest_first && !crease_count_uses_simplex(domain->net, &choice))
        return crease_split_walk(counts, scene, options, err);
    fmpq *from = options->from ? crease_rationals_new(domain->net->dim) : NULL;
    crease_status status =
        from && !crease_domain_project(from, domain, options->from)
            ? crease_fail(err, CREASE_EINPUT, "`from` is not inside the box, which is open")
            : crease_simplex_walk(counts, scene, options, from, err);
    crease_rationals_free(from, domain->net->dim);
    return status;
}

crease_status crease_walk(crease_counts *counts, const crease_net *net,
                          const crease_walk_options *options, crease_error *err)
{
    crease_walk_options chosen = options ? *options : (crease_walk_options){0};
    chosen.cells = chosen.cells && counts;
    crease_scene scene;
    crease_status status = crease_scene_init(&scene, net, chosen.box, err);
    scene.run = chosen.run;
    scene.emits = chosen.deliver != NULL;
    if (counts)
        crease_counts_reset(counts, chosen.cells && !status ? scene.domain.net->dim + 1 : 0);
    if (status == CREASE_OK)
        status = check_options(&chosen, err);
    if (status == CREASE_OK)
        status = walk_scene(counts, &scene, &chosen, err);
    crease_scene_clear(&scene);
    return status;
}

static crease_status visit_region(void *context, crease_cursor *cursor, crease_error *err)
{
    const crease_count_options *options = context;
    return options->visit(options->context, cursor->worker, crease_cursor_region(cursor))
               ? CREASE_OK
               : crease_fail(err, CREASE_ESTOPPED, "stopped before the count was complete");
}

/* With no one to show regions to, the split engine skips its last cuts and can keep checkpoints. */
static crease_status count_domain(crease_counts *counts, const crease_domain *domain,
                                  crease_count_options options, crease_error *err)
{
    options.box = domain->box;
    const crease_walk_options walk = {.box = domain->box,
                                      .engine = options.engine,
                                      .run = options.run,
                                      .cells = options.cells,
                                      .leaf = options.visit ? visit_region : NULL,
                                      .context = &options};
    crease_status status = check_options(&walk, err);
    if (status != CREASE_OK)
        return status;
    if (options.checkpoint && (options.visit || options.engine == CREASE_ENGINE_SIMPLEX))
        return crease_fail(err, CREASE_EINPUT, "only a count by the split engine has checkpoints");
    if (options.visit || crease_count_uses_simplex(domain->net, &options))
        return crease_walk(counts, domain->net, &walk, err);
    status = crease_split_count(counts, domain->net, &options, err);
    counts->complete = status == CREASE_OK;
    return status;
}

crease_status crease_count(crease_counts *counts, const crease_net *net,
                           const crease_count_options *options, crease_error *err)
{
    if (!counts)
        return crease_fail(err, CREASE_EINPUT, "there are no counts to fill");
    const crease_count_options chosen = options ? *options : (crease_count_options){0};
    crease_domain domain;
    crease_status status = crease_domain_init(&domain, net, chosen.box, err);
    crease_counts_reset(counts, chosen.cells && !status ? domain.net->dim + 1 : 0);
    if (status == CREASE_OK)
        status = count_domain(counts, &domain, chosen, err);
    crease_domain_clear(&domain);
    return status;
}
