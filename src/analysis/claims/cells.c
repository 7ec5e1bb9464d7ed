#include "analysis/claims/cells.h"

#include <string.h>

#include <crease/walk.h>
#include <flint/fmpq_vec.h>
#include <flint/fmpz_vec.h>

#include "analysis/claims/forward.h"
#include "analysis/claims/meter.h"
#include "base/bits.h"
#include "base/memory.h"
#include "base/records.h"
#include "cell/cursor.h"

void crease_cell_list_init(crease_cell_list *cells, slong neurons)
{
    *cells = (crease_cell_list){.twin = -1};
    crease_table_init(&cells->signs, crease_packed_words(neurons));
}

void crease_cell_list_clear(crease_cell_list *cells)
{
    crease_table_clear(&cells->signs);
    flint_free(cells->dims);
}

void crease_cell_list_add(crease_cell_list *cells, const uint64_t *signs, slong dim)
{
    slong before = cells->signs.count, number = crease_table_insert(&cells->signs, signs);
    cells->count++;
    if (number == before) {
        cells->dims = crease_reserve(cells->dims, &cells->capacity, number + 1, sizeof(int32_t));
        cells->dims[number] = (int32_t)dim;
    } else if (cells->twin < 0) {
        cells->twin = number;
        cells->twin_dim = dim;
    }
}

/* One thread's view of the faces of one region at a time, and what it has gathered. */
typedef struct {
    crease_forward forward;
    crease_cursor *cursor;
    const crease_region *region;
    crease_hull hull; /* with no vertices until a face needs them */
    slong only_facet; /* if not -1, faces off this facet are passed over */
    bool *on_plane;   /* per neuron */
    crease_ball *balls;
    fmpz *point;
    slong *tally; /* per dimension */
    crease_records records;
} inspector;

typedef struct {
    const crease_net *net;
    inspector **inspectors; /* per thread, made by that thread */
    bool generic;
    crease_cell_list *cells;
} survey;

static inspector *inspector_at(survey *s, crease_cursor *cursor)
{
    inspector **in = s->inspectors + crease_cursor_worker(cursor);
    const crease_net *net = s->net;
    if (!*in) {
        *in = crease_alloc(1, sizeof(inspector));
        **in = (inspector){.on_plane = crease_alloc(net->neurons, sizeof(bool)),
                           .balls = crease_alloc(net->dim, sizeof(crease_ball)),
                           .point = crease_integers_new(net->dim + 1),
                           .tally = crease_alloc(net->dim + 1, sizeof(slong)),
                           .records = crease_records_new(net->neurons, 1)};
        crease_forward_init(&(*in)->forward, net);
    }
    (*in)->cursor = cursor;
    (*in)->region = crease_cursor_region(cursor);
    (*in)->hull.vertex_count = 0;
    (*in)->only_facet = -1;
    (*in)->records.count = 0;
    return *in;
}

static void inspector_free(inspector *in)
{
    crease_integers_free(in->point, in->forward.net->dim + 1);
    crease_forward_clear(&in->forward);
    crease_records_clear(&in->records);
    flint_free(in->on_plane);
    flint_free(in->balls);
    flint_free(in->tally);
    flint_free(in);
}

/* Walks with the callbacks in options, and adds the tallies to total unless that is NULL. */
static crease_status run_survey(fmpz *total, crease_counts *counts, survey *s,
                                crease_walk_options options, const crease_count_options *domain,
                                crease_error *err)
{
    int threads = crease_run_threads(domain->run);
    s->inspectors = crease_alloc(threads, sizeof(inspector *));
    options.box = domain->box;
    options.engine = crease_engine_for_faces(s->net);
    options.run = domain->run;
    options.cells = counts != NULL;
    options.context = s;
    crease_status status = crease_walk(counts, s->net, &options, err);
    for (inspector **in = s->inspectors; in < s->inspectors + threads; in++) {
        for (slong k = 0; *in && total && k <= s->net->dim; k++)
            fmpz_add_si(total + k, total + k, (*in)->tally[k]);
        if (*in)
            inspector_free(*in);
    }
    flint_free(s->inspectors);
    return status;
}

/* A facet with one zero is, by construction, where the region's function for that neuron vanishes.
 * Where several neurons share a facet, the forward pass is told nothing. */
static void mark_planes(inspector *in, const crease_face *face, bool marked)
{
    const slong *start = in->region->facet_start, degree = in->region->degree;
    const slong words = (degree + 63) / 64;
    for (slong f = set_next(face->planes, words, 0); f >= 0 && f < degree;
         f = set_next(face->planes, words, f + 1))
        in->on_plane[in->region->facet_zeros[start[f]]] = marked && start[f + 1] - start[f] == 1;
}

/* Evaluates the network at the face's point in doubles, and returns whether every sign is set. */
static bool evaluate_roughly(inspector *in, const crease_face *face)
{
    const crease_net *net = in->forward.net;
    const slong *generators;
    slong count = crease_face_generators(&generators, face);
    if (count == 0 || (in->hull.vertex_count == 0 &&
                       crease_hull_read(&in->hull, in->cursor, net->dim, NULL) != CREASE_OK)) {
        memset(in->forward.signs, CREASE_SIGN_OPEN, (size_t)net->neurons);
        return false;
    }
    crease_hull_point(in->balls, &in->hull, generators, count);
    mark_planes(in, face, true);
    bool settled = crease_forward_rough(&in->forward, in->balls,
                                        &(crease_construction){in->region->signs, in->on_plane});
    mark_planes(in, face, false);
    return settled;
}

/* The sum of the generators' integer vectors is in the relative interior too, and takes no gcd. */
static void evaluate_exactly(inspector *in, const crease_face *face)
{
    const slong *generators, dim = in->forward.net->dim;
    slong count = crease_face_generators(&generators, face);
    _fmpz_vec_zero(in->point, dim + 1);
    for (slong k = 0; k < count; k++)
        _fmpz_vec_add(in->point, in->point, crease_cursor_integers(in->cursor, generators[k]),
                      dim + 1);
    if (count == 0) {
        fmpq *point = crease_rationals_new(dim);
        crease_face_point(point, face);
        _fmpq_vec_get_fmpz_vec_fmpz(in->point + 1, in->point, point, dim);
        crease_rationals_free(point, dim);
    }
    crease_forward_exact(&in->forward, in->point);
}

static bool list_face(void *context, const crease_face *face)
{
    inspector *in = context;
    if (!evaluate_roughly(in, face))
        evaluate_exactly(in, face);
    uint64_t *record = crease_records_push(&in->records);
    crease_pack(record, in->forward.signs, in->forward.net->neurons);
    record[in->records.words] = (uint64_t)crease_face_dim(face);
    return true;
}

static crease_status list_region(void *context, crease_cursor *cursor, crease_error *err)
{
    inspector *in = inspector_at(context, cursor);
    crease_status status = crease_cursor_faces(cursor, CREASE_FACES_OWNED, list_face, in, err);
    size_t size = (size_t)(in->records.count * in->records.stride) * sizeof(uint64_t);
    if (status == CREASE_OK)
        memcpy(crease_cursor_emit(cursor, size), in->records.items, size);
    return status;
}

static crease_status add_cells(void *context, const void *record, size_t size, crease_error *err)
{
    crease_cell_list *cells = ((survey *)context)->cells;
    const uint64_t *cell = record, *end = cell + size / sizeof(uint64_t);
    (void)err;
    for (const uint64_t *ahead = cell; ahead < end; ahead += cells->signs.words + 1)
        crease_table_prefetch(&cells->signs, ahead);
    for (; cell < end; cell += cells->signs.words + 1)
        crease_cell_list_add(cells, cell, (slong)cell[cells->signs.words]);
    return CREASE_OK;
}

crease_status crease_list_cells(crease_cell_list *cells, const crease_net *net,
                                const crease_count_options *domain, crease_error *err)
{
    return run_survey(NULL, NULL, &(survey){.net = net, .cells = cells},
                      (crease_walk_options){.leaf = list_region, .deliver = add_cells}, domain,
                      err);
}

static bool tally_if_on_last(void *context, const crease_face *face)
{
    inspector *in = context;
    if (in->only_facet >= 0 && !crease_face_on_plane(face, in->only_facet))
        return true;
    const int8_t *last = in->forward.signs + in->forward.net->neurons - 1;
    evaluate_roughly(in, face);
    if (*last == CREASE_SIGN_OPEN)
        evaluate_exactly(in, face);
    in->tally[crease_face_dim(face)] += *last == 0;
    return true;
}

static crease_status tally_region_on_last(void *context, crease_cursor *cursor, crease_error *err)
{
    survey *s = context;
    inspector *in = inspector_at(s, cursor);
    const crease_region *region = in->region;
    if (s->generic) {
        in->only_facet = region->degree - 1;
        if (region->degree == 0 ||
            region->facet_zeros[region->facet_start[in->only_facet]] != s->net->neurons - 1)
            return CREASE_OK;
    }
    return crease_cursor_faces(cursor, CREASE_FACES_OWNED, tally_if_on_last, in, err);
}

crease_status crease_count_on_last_neuron(fmpz *on_neuron, crease_counts *counts,
                                          const crease_net *net, bool generic,
                                          const crease_count_options *domain, crease_error *err)
{
    return run_survey(on_neuron, counts, &(survey){.net = net, .generic = generic},
                      (crease_walk_options){.leaf = tally_region_on_last}, domain, err);
}

/* To count facets, a face's record is the set of the region's facets that contain it, which are no
 * more than the neurons, and then its dimension. */
static bool note_face(void *context, const crease_face *face)
{
    inspector *in = context;
    uint64_t *record = crease_records_push(&in->records);
    for (slong f = 0; f < in->region->degree; f++)
        set_put(record, f, crease_face_on_plane(face, f));
    record[in->records.words] = (uint64_t)crease_face_dim(face);
    return true;
}

static bool tally_facets(void *context, const crease_face *face)
{
    inspector *in = context;
    note_face(in, face);
    slong dim = crease_face_dim(face), words = in->region->degree / 64 + 1;
    const uint64_t *outer = crease_record(&in->records, --in->records.count);
    for (slong i = 0; i < in->records.count; i++) {
        const uint64_t *inner = crease_record(&in->records, i);
        in->tally[dim] +=
            (slong)inner[in->records.words] == dim - 1 && set_contains(inner, outer, words);
    }
    return true;
}

static crease_status tally_region_facets(void *context, crease_cursor *cursor, crease_error *err)
{
    inspector *in = inspector_at(context, cursor);
    crease_status status = crease_cursor_faces(cursor, 0, note_face, in, err);
    return status == CREASE_OK
               ? crease_cursor_faces(cursor, CREASE_FACES_OWNED, tally_facets, in, err)
               : status;
}

crease_status crease_count_cell_facets(fmpz *facets, const crease_net *net,
                                       const crease_count_options *domain, crease_error *err)
{
    return run_survey(facets, NULL, &(survey){.net = net},
                      (crease_walk_options){.leaf = tally_region_facets}, domain, err);
}
