#include "analysis/claims/cells.h"

#include <string.h>

#include <flint/fmpz_vec.h>

#include "analysis/claims/faces.h"
#include "base/memory.h"

/* One thread's view of the faces of one region at a time, and what it has gathered. */
typedef struct {
    const crease_row_maker *maker;
    const crease_run *run;
    crease_face_finder finder;
    const crease_region *region;
    fmpz *values;  /* of every signal, scaled as its row and the point are */
    int8_t *signs; /* at the point evaluated last */
    fmpz *tally;   /* per dimension */
    crease_records records;
} inspector;

typedef struct {
    crease_row_maker maker;
    crease_space *space;
    int threads;
    inspector *inspectors;
    bool generic;
} survey;

static void survey_init(survey *s, const crease_net *net, const crease_count_options *domain)
{
    *s = (survey){.space = crease_space_new(net, domain->box),
                  .threads = crease_run_threads(domain->run)};
    crease_row_maker_init(&s->maker, net);
    s->inspectors = crease_alloc(s->threads, sizeof(inspector));
    for (int t = 0; t < s->threads; t++) {
        s->inspectors[t] = (inspector){.maker = &s->maker,
                                       .run = domain->run,
                                       .values = crease_integers_new(net->dim + net->neurons),
                                       .signs = crease_alloc(net->neurons, 1),
                                       .tally = crease_integers_new(net->dim + 1),
                                       .records = crease_records_new(net->neurons, 1)};
        crease_face_finder_init(&s->inspectors[t].finder, &s->maker, s->space, domain->box);
    }
}

static void survey_clear(survey *s)
{
    const crease_net *net = s->maker.net;
    for (inspector *in = s->inspectors; in < s->inspectors + s->threads; in++) {
        crease_face_finder_clear(&in->finder);
        crease_integers_free(in->values, net->dim + net->neurons);
        flint_free(in->signs);
        crease_integers_free(in->tally, net->dim + 1);
        crease_records_clear(&in->records);
    }
    flint_free(s->inspectors);
    crease_space_free(s->space);
    crease_row_maker_clear(&s->maker);
}

/* Visits every region, and adds the tallies to total unless that is NULL. */
static crease_status survey_run(survey *s, fmpz *total, crease_region_visitor visit,
                                const crease_count_options *domain, crease_error *err)
{
    crease_count_options options = {
        .box = domain->box, .run = domain->run, .visit = visit, .context = s};
    crease_counts counts;
    crease_counts_init(&counts);
    crease_status status = crease_count(&counts, s->maker.net, &options, err);
    crease_counts_clear(&counts);
    for (int t = 0; total && t < s->threads; t++)
        _fmpz_vec_add(total, total, s->inspectors[t].tally, s->maker.net->dim + 1);
    return status;
}

/* A forward pass in integers. It knows nothing of the region that the point came from. */
static void evaluate(inspector *in, const fmpz *point)
{
    const crease_row_maker *maker = in->maker;
    const crease_net *net = maker->net;
    fmpz *signals = in->values;
    _fmpz_vec_set(signals, point + 1, net->dim);
    for (slong i = 0; i < net->neurons; i++) {
        fmpz *value = signals + net->dim + i;
        fmpz_mul(value, maker->bias + i, point);
        for (slong k = 0; k < net->pre[i].length; k++) {
            slong signal = net->pre[i].signal[k];
            bool on = signal < net->dim || in->signs[signal - net->dim] > 0;
            fmpz_addmul(value, (on ? maker->on : maker->off) + maker->start[i] + k,
                        signals + signal);
        }
        in->signs[i] = (int8_t)fmpz_sgn(value);
    }
}

static bool inspect(inspector *in, const crease_region *region, bool owned,
                    crease_cell_visitor visit)
{
    in->region = region;
    return crease_visit_faces(&in->finder, region, owned, visit, in);
}

static bool list_face(void *context, const crease_cell *face)
{
    inspector *in = context;
    evaluate(in, face->point);
    uint64_t *record = crease_records_push(&in->records);
    crease_pack(record, in->signs, in->maker->net->neurons);
    record[in->records.words] = (uint64_t)face->dim;
    return !crease_run_stopped(in->run);
}

static bool list_region(void *context, int worker, const crease_region *region)
{
    return inspect(((survey *)context)->inspectors + worker, region, true, list_face);
}

crease_status crease_list_cells(crease_records *cells, const crease_net *net,
                                const crease_count_options *domain, crease_error *err)
{
    survey s;
    survey_init(&s, net, domain);
    crease_status status = survey_run(&s, NULL, list_region, domain, err);
    for (int t = 0; t < s.threads; t++)
        crease_records_take(cells, &s.inspectors[t].records);
    crease_records_sort(cells);
    survey_clear(&s);
    return status;
}

static bool tally_if_on_last(void *context, const crease_cell *face)
{
    inspector *in = context;
    evaluate(in, face->point);
    if (in->signs[in->maker->net->neurons - 1] == 0)
        fmpz_add_ui(in->tally + face->dim, in->tally + face->dim, 1);
    return !crease_run_stopped(in->run);
}

static bool tally_region_on_last(void *context, int worker, const crease_region *region)
{
    survey *s = context;
    bool touches =
        region->degree > 0 &&
        region->facet_zeros[region->facet_start[region->degree] - 1] == s->maker.net->neurons - 1;
    return (s->generic && !touches) ||
           inspect(s->inspectors + worker, region, true, tally_if_on_last);
}

crease_status crease_count_on_last_neuron(fmpz *on_neuron, const crease_net *net, bool generic,
                                          const crease_count_options *domain, crease_error *err)
{
    survey s;
    survey_init(&s, net, domain);
    s.generic = generic;
    crease_status status = survey_run(&s, on_neuron, tally_region_on_last, domain, err);
    survey_clear(&s);
    return status;
}

/* To count facets, a face's record is the set of the region's facets that contain it, as a
 * sequence of + and -, and its dimension. */
static bool note_face(void *context, const crease_cell *face)
{
    inspector *in = context;
    uint64_t *record = crease_records_push(&in->records);
    for (slong f = 0; f < in->region->degree; f++)
        crease_packed_set(record, f, face->on_facet[f] ? 1 : -1);
    record[in->records.words] = (uint64_t)face->dim;
    return !crease_run_stopped(in->run);
}

static bool tally_facets(void *context, const crease_cell *face)
{
    inspector *in = context;
    bool going = note_face(in, face);
    const uint64_t *outer = crease_record(&in->records, --in->records.count);
    for (slong i = 0; i < in->records.count; i++) {
        const uint64_t *inner = crease_record(&in->records, i);
        bool is_facet = (slong)inner[in->records.words] == face->dim - 1;
        for (slong w = 0; is_facet && w < in->records.words; w++)
            is_facet = (outer[w] & ~inner[w]) == 0;
        if (is_facet)
            fmpz_add_ui(in->tally + face->dim, in->tally + face->dim, 1);
    }
    return going;
}

static bool tally_region_facets(void *context, int worker, const crease_region *region)
{
    inspector *in = ((survey *)context)->inspectors + worker;
    in->records.count = 0;
    return inspect(in, region, false, note_face) && inspect(in, region, true, tally_facets);
}

crease_status crease_count_cell_facets(fmpz *facets, const crease_net *net,
                                       const crease_count_options *domain, crease_error *err)
{
    survey s;
    survey_init(&s, net, domain);
    crease_status status = survey_run(&s, facets, tally_region_facets, domain, err);
    survey_clear(&s);
    return status;
}

typedef struct {
    inspector *in;
    const int8_t *wanted;
    crease_witness *witness;
    slong dim; /* of the cell, once found */
} cell_search;

static bool keep_if_wanted(void *context, const crease_cell *face)
{
    cell_search *search = context;
    const crease_net *net = search->in->maker->net;
    const int8_t *signs = search->in->signs;
    evaluate(search->in, face->point);
    slong zeros = 0;
    for (slong i = 0; i < net->neurons; i++)
        zeros += signs[i] == 0;
    if (search->wanted ? memcmp(signs, search->wanted, (size_t)net->neurons) != 0
                       : zeros == net->dim - face->dim)
        return !crease_run_stopped(search->in->run);
    *search->witness = (crease_witness){crease_signs_text(signs, net->neurons), net->dim,
                                        crease_rationals_new(net->dim)};
    for (slong j = 0; j < net->dim; j++)
        fmpq_set_fmpz_frac(search->witness->point + j, face->point + 1 + j, face->point);
    if (face->dim == net->dim) /* a region has points of fewer digits */
        crease_probe_point(search->witness->point, search->in->finder.probe);
    search->dim = face->dim;
    return false;
}

static bool in_closure(const int8_t *cell, const int8_t *region, slong neurons)
{
    for (slong i = 0; i < neurons; i++)
        if (cell[i] != 0 && cell[i] != region[i])
            return false;
    return true;
}

slong crease_find_cell(crease_witness *witness, const int8_t *signs, const crease_graph *graph,
                       const crease_net *net, const crease_count_options *domain)
{
    survey s;
    survey_init(&s, net, domain);
    cell_search search = {s.inspectors, signs, witness, -1};
    crease_probe *probe = search.in->finder.probe;
    int8_t *region = crease_alloc(net->neurons, 1);
    for (slong v = 0; v < graph->nodes && search.dim < 0 && !crease_run_stopped(domain->run); v++) {
        crease_graph_signs(region, graph, v);
        if (signs && !in_closure(signs, region, net->neurons))
            continue;
        crease_region loaded = *crease_probe_load(probe, region);
        loaded.signs = region; /* not the probe's own, since the finder may load it again */
        bool generic = true;
        if (!signs)
            crease_probe_census(NULL, &generic, probe, domain->run);
        if (signs || !generic)
            crease_visit_faces(&search.in->finder, &loaded, false, keep_if_wanted, &search);
    }
    flint_free(region);
    survey_clear(&s);
    return search.dim;
}
