/* Counting with the classes cutting: each class's network is walked, and its own cells are kept. */
#include <crease/classes.h>
#include <crease/walk.h>

#include "base/fail.h"
#include "base/memory.h"
#include "engine/counts.h"

/* One worker's share of one class. */
typedef struct {
    const crease_net *net;
    slong class_number, dim;
    crease_counts counts;
    int8_t *signs;
} share;

static crease_status count_region(void *context, crease_cursor *cursor, crease_error *err)
{
    (void)err;
    share *own = (share *)context + crease_cursor_worker(cursor);
    if (crease_class_of_signs(own->net, own->class_number, crease_cursor_signs(cursor)) < 0)
        return CREASE_OK;
    const crease_region *region = crease_cursor_region(cursor);
    crease_counts_add_regions(&own->counts, region->degree, &(fmpz){1});
    fmpz_add_ui(own->counts.bounded, own->counts.bounded, region->bounded);
    return CREASE_OK;
}

static bool count_face(void *context, const crease_face *face)
{
    share *own = context;
    crease_face_signs(own->signs, face);
    if (crease_class_of_signs(own->net, own->class_number, own->signs) < 0)
        return true;
    slong dim = crease_face_dim(face), zeros = 0;
    for (slong i = 0; i < own->net->neurons; i++)
        zeros += own->signs[i] == 0;
    own->counts.generic = own->counts.generic && zeros == own->dim - dim;
    if (own->counts.cell_count > 0)
        fmpz_add_ui(own->counts.cells + dim, own->counts.cells + dim, 1);
    return true;
}

/* A cell that is kept may be owned by a region that is not. */
static crease_status count_faces(void *context, crease_cursor *cursor, crease_error *err)
{
    share *own = (share *)context + crease_cursor_worker(cursor);
    if (own->counts.cell_count == 0 && !own->counts.generic)
        return CREASE_OK;
    return crease_cursor_faces(cursor, CREASE_FACES_OWNED, count_face, own, err);
}

/* Adds to counts what net, which is class network k, holds. */
static crease_status count_class(crease_counts *counts, const crease_net *net, slong k, slong dim,
                                 const crease_count_options *options, crease_error *err)
{
    int threads = crease_run_threads(options->run);
    share *shares = crease_alloc(threads, sizeof(share));
    for (share *own = shares; own < shares + threads; own++) {
        *own = (share){
            .net = net, .class_number = k, .dim = dim, .signs = crease_alloc(net->neurons, 1)};
        crease_counts_init(&own->counts);
        crease_counts_reset(&own->counts, counts->cell_count);
    }
    crease_walk_options walk = {.box = options->box,
                                .engine = options->engine,
                                .run = options->run,
                                .leaf = count_region,
                                .context = shares};
    crease_counts all;
    crease_counts_init(&all);
    crease_status status = crease_walk(&all, net, &walk, err);
    /* If every cell of the network is generic, so are those that are kept. */
    walk.leaf = count_faces;
    if (status == CREASE_OK && (options->cells || (counts->generic && !all.generic)))
        status = crease_walk(NULL, net, &walk, err);
    crease_counts_clear(&all);
    for (share *own = shares; own < shares + threads; own++) {
        crease_counts_add(counts, &own->counts);
        crease_counts_clear(&own->counts);
        flint_free(own->signs);
    }
    flint_free(shares);
    return status;
}

crease_status crease_count_classes(crease_counts *counts, const crease_net *net,
                                   const crease_count_options *options, crease_error *err)
{
    CREASE_REQUIRE(counts && net, err);
    options = options ? options : &(crease_count_options){0};
    slong count = crease_class_net_count(net);
    if (count > 1 && (options->checkpoint || options->visit))
        return crease_fail(err, CREASE_EUNSUPPORTED,
                           "the regions of more than two classes have no %s",
                           options->visit ? "visitor" : "checkpoint");
    slong dim = options->box ? crease_box_free_inputs(options->box) : net->dim;
    crease_counts_reset(counts, options->cells ? dim + 1 : 0);
    crease_net cut;
    crease_net_init(&cut, 0);
    crease_status status = crease_class_net(&cut, net, 0, err);
    if (status == CREASE_OK && count == 1)
        status = crease_count(counts, &cut, options, err);
    for (slong k = 0; status == CREASE_OK && count > 1 && k < count; k++) {
        status = k > 0 ? crease_class_net(&cut, net, k, err) : CREASE_OK;
        if (status == CREASE_OK)
            status = count_class(counts, &cut, k, dim, options, err);
    }
    crease_net_clear(&cut);
    counts->complete = status == CREASE_OK;
    return status;
}
