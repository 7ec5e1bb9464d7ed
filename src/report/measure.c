#include "report/measure.h"

#include <crease/graph.h>
#include <crease/topology.h>

#include <string.h>

#include "base/fail.h"
#include "base/memory.h"
#include "engine/counts.h"
#include "network/rows.h"

void crease_measurement_init(crease_measurement *measurement, const char *name,
                             const crease_domain *domain)
{
    const crease_net *net = domain->whole_net;
    *measurement = (crease_measurement){.name = crease_format("%s", name),
                                        .dim = domain->net->dim,
                                        .layers = net->layers,
                                        .widths = crease_alloc(net->layers, sizeof(slong)),
                                        .notes = crease_json_notes(net)};
    for (slong l = 0; l < net->layers; l++)
        measurement->widths[l] = crease_net_width(net, l);
    for (slong i = 0; i < net->note_count; i++)
        measurement->rounded |= net->notes[i].kind == CREASE_NOTE_ROUNDED;
    for (slong i = 0; i < net->neurons + net->outputs; i++)
        measurement->parameters += crease_row_form(net, i)->length + 1;
    fmpq_init(&measurement->near_mean);
    crease_net_fingerprint(measurement->fingerprint, net);
    crease_counts_init(&measurement->counts);
    crease_counts_init(&measurement->with_data);
}

void crease_measurement_clear(crease_measurement *measurement)
{
    flint_free(measurement->name);
    flint_free(measurement->widths);
    crease_integers_free(measurement->near, measurement->point_count);
    fmpq_clear(&measurement->near_mean);
    flint_free(measurement->certificate);
    json_decref(measurement->notes);
    crease_counts_clear(&measurement->counts);
    crease_counts_clear(&measurement->with_data);
}

static json_t *counts_value(const crease_counts *counts)
{
    return json_pack("{s:o, s:o, s:b}", "degrees",
                     crease_json_integers(counts->degrees, counts->degree_count), "bounded",
                     crease_json_integer(counts->bounded), "generic", counts->generic);
}

static bool recall_counts(crease_counts *counts, const crease_cache *cache, json_t *key)
{
    json_t *value = crease_cache_recall(cache, key), *degrees = NULL;
    json_int_t bounded = 0;
    int generic = 0;
    json_unpack(value, "{s:o, s:I, s:b}", "degrees", &degrees, "bounded", &bounded, "generic",
                &generic);
    crease_counts_reset(counts, 0);
    fmpz_t regions;
    fmpz_init(regions);
    for (size_t k = 0; k < json_array_size(degrees); k++) {
        fmpz_set_si(regions, json_integer_value(json_array_get(degrees, k)));
        crease_counts_add_regions(counts, (slong)k, regions);
    }
    fmpz_clear(regions);
    json_decref(value);
    fmpz_set_si(counts->bounded, bounded);
    counts->generic = generic;
    counts->complete = fmpz_sgn(counts->regions) > 0;
    return counts->complete;
}

static bool recall_diameter(crease_measurement *measurement, const crease_cache *cache, json_t *key)
{
    json_t *value = crease_cache_recall(cache, key);
    json_int_t lower = 0, upper = 0;
    bool found = json_unpack(value, "{s:I, s:I}", "lower", &lower, "upper", &upper) == 0;
    json_decref(value);
    measurement->diameter_lower = lower;
    measurement->diameter_upper = upper;
    return found;
}

static crease_status find_diameter(crease_measurement *measurement, const crease_graph *graph,
                                   const crease_study_options *options, crease_cache *cache,
                                   json_t *key, crease_error *err)
{
    slong usual =
        graph->nodes > CREASE_LARGE_GRAPH ? CREASE_FEW_SEARCHES : CREASE_SEARCH_WORK / graph->nodes;
    bool limited = options->searches > 0 || options->time_limit > 0;
    crease_diameter_options limits = {.max_searches = limited ? options->searches : usual,
                                      .time_limit = options->time_limit,
                                      .run = options->run};
    crease_diameter diameter;
    crease_graph_diameter(&diameter, graph, &limits);
    if (diameter.lower < diameter.upper && crease_run_stopped(options->run))
        return crease_fail(err, CREASE_ESTOPPED, "stopped");
    measurement->diameter_lower = diameter.lower;
    measurement->diameter_upper = diameter.upper;
    crease_cache_store(cache, key,
                       json_pack("{s:I, s:I}", "lower", (json_int_t)diameter.lower, "upper",
                                 (json_int_t)diameter.upper));
    return CREASE_OK;
}

static crease_status find_betti(crease_measurement *measurement, const crease_domain *domain,
                                const crease_run *run, crease_cache *cache, crease_error *err)
{
    enum { NUMBERS = 3 * CREASE_STUDIED_BETTI };
    json_t *key = crease_cache_key("betti", measurement->fingerprint, domain->whole_box);
    json_t *numbers = crease_cache_recall(cache, key);
    crease_status status = CREASE_OK;
    if (json_array_size(numbers) != NUMBERS) {
        json_decref(numbers);
        numbers = json_array();
        crease_topology *topology;
        const crease_level_options options = {.box = domain->box, .run = run};
        status = crease_topology_new(&topology, domain->net, &options, false, err);
        for (int n = 0; status == CREASE_OK && n < NUMBERS; n++) {
            const slong *betti = crease_topology_betti(topology, n / CREASE_STUDIED_BETTI);
            const int k = n % CREASE_STUDIED_BETTI;
            json_array_append_new(numbers, json_integer(k < measurement->dim ? betti[k] : 0));
        }
        crease_topology_free(topology);
        if (status == CREASE_OK)
            crease_cache_store(cache, key, json_incref(numbers));
    }
    for (size_t n = 0; n < NUMBERS; n++)
        measurement->betti[n] = json_integer_value(json_array_get(numbers, n));
    json_decref(numbers);
    json_decref(key);
    return status;
}

crease_status crease_measure(crease_measurement *measurement, const crease_domain *domain,
                             const crease_study_options *options, crease_cache *cache,
                             crease_error *err)
{
    const crease_net *net = domain->net;
    json_t *counts_key =
        crease_cache_key(measurement->with_classes ? "counts with classes" : "counts",
                         measurement->fingerprint, domain->whole_box);
    json_t *diameter_key =
        crease_cache_key("diameter", measurement->fingerprint, domain->whole_box);
    json_object_set_new(diameter_key, "searches", json_integer(options->searches));
    json_object_set_new(diameter_key, "time_limit", json_real(options->time_limit));
    crease_counts *counts = &measurement->counts;
    bool counted = recall_counts(counts, cache, counts_key);
    bool needs_graph = options->diameters && !recall_diameter(measurement, cache, diameter_key);

    crease_count_options counting = {.box = domain->box, .run = options->run};
    crease_graph graph;
    crease_graph_init(&graph);
    crease_status status = CREASE_OK;
    if (needs_graph)
        status = crease_graph_build(&graph, counts, net, &counting, err);
    else if (!counted)
        status = (measurement->with_classes ? crease_count_classes : crease_count)(counts, net,
                                                                                   &counting, err);
    if (status == CREASE_OK && !counted)
        crease_cache_store(cache, counts_key, counts_value(counts));
    if (status == CREASE_OK && needs_graph)
        status = find_diameter(measurement, &graph, options, cache, diameter_key, err);
    crease_graph_clear(&graph);
    json_decref(counts_key);
    json_decref(diameter_key);
    if (status == CREASE_OK && options->betti)
        status = find_betti(measurement, domain, options->run, cache, err);
    return status;
}

static crease_status count_round(fmpz_t regions, const crease_measurement *measurement,
                                 const crease_domain *domain, const fmpq *point,
                                 const crease_study_options *options, crease_error *err)
{
    crease_box box;
    crease_counts counts;
    crease_box_init(&box, domain->whole_net->dim);
    crease_counts_init(&counts);
    crease_count_options counting = {.box = &box, .run = options->run};
    crease_status status = crease_box_around(&box, point, options->near, err);
    if (status == CREASE_OK && domain->whole_box)
        status = crease_box_intersect(&box, domain->whole_box, err);
    if (status == CREASE_OK)
        status = (measurement->with_classes ? crease_count_classes : crease_count)(
            &counts, domain->whole_net, &counting, err);
    fmpz_set(regions, counts.regions);
    crease_counts_clear(&counts);
    crease_box_clear(&box);
    return status;
}

crease_status crease_measure_near(crease_measurement *measurement, const crease_domain *domain,
                                  const crease_points *points, const crease_study_options *options,
                                  crease_error *err)
{
    if (crease_points_dim(points) != domain->whole_net->dim)
        return crease_fail(err, CREASE_ESHAPE, "the points have %ld coordinates for %ld inputs",
                           crease_points_dim(points), domain->whole_net->dim);
    measurement->point_count = crease_points_count(points);
    measurement->near = crease_integers_new(measurement->point_count);
    fmpq *mean = &measurement->near_mean;
    slong inside = 0;
    for (slong k = 0; k < measurement->point_count; k++) {
        const fmpq *point = crease_points_at(points, k);
        if (domain->whole_box && !crease_box_contains(domain->whole_box, point))
            continue;
        crease_status status =
            count_round(measurement->near + k, measurement, domain, point, options, err);
        if (status != CREASE_OK)
            return status;
        fmpq_add_fmpz(mean, mean, measurement->near + k);
        inside++;
    }
    if (inside == 0)
        return crease_fail(err, CREASE_EINPUT, "no point lies in the box");
    fmpq_div_fmpz(mean, mean, &(const fmpz){inside});
    return CREASE_OK;
}

int crease_compare_architectures(const crease_measurement *a, const crease_measurement *b)
{
    slong difference = a->dim != b->dim ? a->dim - b->dim : a->layers - b->layers;
    for (slong l = 0; difference == 0 && l < a->layers; l++)
        difference = a->widths[l] - b->widths[l];
    return (difference > 0) - (difference < 0);
}

char *crease_hidden_text(const crease_measurement *measurement, const char *times)
{
    const slong *widths = measurement->widths;
    slong layers = measurement->layers, alike = 0;
    while (alike < layers && widths[alike] == widths[0])
        alike++;
    if (layers == 0)
        return crease_format("none");
    if (alike == layers)
        return crease_format("%ld%s%ld", layers, times, widths[0]);
    size_t room = 24 * (size_t)layers, used = 0;
    char *text = crease_alloc((slong)room, 1);
    for (slong l = 0; l < layers; l++)
        used += (size_t)snprintf(text + used, room - used, "%s%ld", l ? ", " : "", widths[l]);
    return text;
}

char *crease_architecture_text(const crease_measurement *measurement)
{
    char *hidden = crease_hidden_text(measurement, " \u00D7 ");
    char *text = crease_format("d = %ld, hidden %s", measurement->dim, hidden);
    flint_free(hidden);
    return text;
}

char *crease_measurement_stem(const crease_measurement *measurement)
{
    const char *file = basename(measurement->name), *dot = strrchr(file, '.');
    return crease_format("%.*s", (int)(dot ? (size_t)(dot - file) : strlen(file)), file);
}
