/* The cells with the classes cutting, against a slow way that merges the cells of a finer complex.
 */
#include "support/support.h"

#include <string.h>

#include "network/forms.h"

/* In the finer complex every two outputs tie along a crease. Each of its cells lies in one of ours,
 * which is named by the hidden signs and the largest outputs, and is as large as its largest part.
 */
typedef struct {
    const crease_net *net;
    json_t *dims, *unbounded;
} merging;

static char *cell_name(const crease_net *net, const fmpq *point)
{
    int8_t signs[32];
    fmpq *y = crease_rationals_new(net->outputs);
    crease_net_eval(y, signs, NULL, net, point);
    for (slong k = 0; k < net->outputs; k++) {
        signs[net->neurons + k] = 0;
        for (slong j = 0; j < net->outputs; j++)
            if (fmpq_cmp(y + k, y + j) < 0)
                signs[net->neurons + k] = -1;
    }
    crease_rationals_free(y, net->outputs);
    return crease_signs_text(signs, net->neurons + net->outputs);
}

typedef struct {
    merging *all;
    bool bounded;
    slong faces;
} visit;

static bool merge_face(void *context, const crease_face *face)
{
    visit *region = context;
    merging *all = region->all;
    fmpq *point = crease_rationals_new(all->net->dim);
    crease_face_point(point, face);
    char *name = cell_name(all->net, point);
    slong dim =
        FLINT_MAX(crease_face_dim(face), json_integer_value(json_object_get(all->dims, name)));
    json_object_set_new(all->dims, name, json_integer(dim));
    if (region->faces++ == 0 && !region->bounded)
        json_object_set_new(all->unbounded, name, json_true());
    flint_free(name);
    crease_rationals_free(point, all->net->dim);
    return true;
}

static crease_status merge_region(void *context, crease_cursor *cursor, crease_error *err)
{
    visit region = {.all = context, .bounded = crease_cursor_region(cursor)->bounded};
    return crease_cursor_faces(cursor, 0, merge_face, &region, err);
}

static void merge_finer_cells(merging *all, const crease_box *box)
{
    const crease_net *net = all->net;
    slong pairs = net->outputs * (net->outputs - 1) / 2, made = 0;
    crease_form *ties = crease_forms_new(pairs);
    for (slong k = 0; k < net->outputs; k++)
        for (slong j = 0; j < k; j++)
            crease_form_add(ties + made++, net->out + k, -1, net->out + j);
    crease_net finer;
    crease_net_init(&finer, 0);
    crease_net_prefix(&finer, net, net->neurons);
    ASSERT_OK(crease_net_add_layer(&finer, ties, NULL, pairs, NULL, &err));
    crease_walk_options options = {
        .box = box, .engine = CREASE_ENGINE_SIMPLEX, .leaf = merge_region, .context = all};
    ASSERT_OK(crease_walk(NULL, &finer, &options, &err));
    crease_net_clear(&finer);
    crease_forms_free(ties, pairs);
}

/* A cell is a face of a region if it only has more zeros. */
static slong count_facets(const merging *all, const char *region, slong dim)
{
    slong facets = 0;
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach(all->dims, name, value)
    {
        size_t i = 0;
        while (name[i] && (name[i] == region[i] || name[i] == '0'))
            i++;
        facets += !name[i] && json_integer_value(value) == dim - 1;
    }
    return facets;
}

static void assert_merged_counts(const crease_counts *got, const merging *all)
{
    slong dim = all->net->dim, cells[4] = {0}, degrees[32] = {0};
    bool generic = true;
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach(all->dims, name, value)
    {
        slong k = json_integer_value(value), zeros = -1; /* one largest output is no tie */
        for (const char *at = name; *at; at++)
            zeros += *at == '0';
        generic = generic && zeros == dim - k;
        cells[k]++;
        if (k == dim)
            degrees[count_facets(all, name, dim)]++;
    }
    ck_assert(got->complete && got->generic == generic && fmpz_equal_si(got->regions, cells[dim]));
    ck_assert(fmpz_equal_si(got->bounded, cells[dim] - (slong)json_object_size(all->unbounded)));
    for (slong k = 0; k < got->cell_count; k++)
        ck_assert_int_eq(fmpz_get_si(got->cells + k), cells[k]);
    for (slong k = 0; k < 32; k++)
        ck_assert_int_eq(k < got->degree_count ? fmpz_get_si(got->degrees + k) : 0, degrees[k]);
}

START_TEST(only_the_winners_ties_cut)
{
    crease_rng rng = crease_rng_seeded((uint64_t)_i);
    crease_net net;
    crease_box box;
    if (_i % 5 == 0) {
        test_net_dense(&net, &rng, (const slong[]){2, 4, 4, 0});
    } else {
        test_net_degenerate(&net, &rng, 3, 4);
        test_net_small_outputs(&net, &rng, crease_rng_between(&rng, 2, 4));
    }
    test_box_small(&box, &rng, net.dim);
    crease_count_options options = {.box = _i % 2 ? &box : NULL,
                                    .run = &(crease_run){.threads = 2}};
    merging all = {&net, json_object(), json_object()};
    merge_finer_cells(&all, options.box);
    crease_counts counts;
    crease_counts_init(&counts);
    for (int way = 0; way < 4; way++) {
        options.cells = way % 2;
        options.engine = way / 2 ? CREASE_ENGINE_SIMPLEX : CREASE_ENGINE_SPLIT;
        ASSERT_OK(crease_count_classes(&counts, &net, &options, &err));
        assert_merged_counts(&counts, &all);
    }
    crease_counts_clear(&counts);
    json_decref(all.dims);
    json_decref(all.unbounded);
    crease_box_clear(&box);
    crease_net_clear(&net);
}
END_TEST

START_TEST(one_network_keeps_each_point_and_knows_its_class)
{
    crease_rng rng = crease_rng_seeded((uint64_t)_i);
    crease_net net, cut;
    test_net_degenerate(&net, &rng, 3, 4);
    test_net_small_outputs(&net, &rng, 1 + _i % 4);
    crease_net_init(&cut, 0);
    fmpq *point = crease_rationals_new(7), *y = point + 3;
    for (int trial = 0; trial < 20; trial++) {
        for (slong j = 0; j < net.dim; j++)
            fmpq_set_si(point + j, crease_rng_between(&rng, -2, 2), 1);
        int kept = 0;
        for (slong k = 0; k < crease_class_net_count(&net); k++) {
            int8_t signs[32];
            ASSERT_OK(crease_class_net(&cut, &net, k, &err));
            crease_net_eval(y, signs, NULL, &cut, point);
            slong found = crease_class_of_signs(&cut, k, signs);
            ck_assert(found < 0 || found == crease_class_of(y, net.outputs));
            kept += found >= 0;
        }
        ck_assert_int_eq(kept, 1);
    }
    crease_rationals_free(point, 7);
    crease_net_clear(&cut);
    crease_net_clear(&net);
}
END_TEST

START_TEST(three_classes_meet_along_three_rays)
{
    test_write_file("n.json",
                    "{\"layers\": [{\"weight\": [[1, 0], [0, 1], [0, 0]], \"bias\": [0, 0, 0]}]}");
    json_t *report = test_run_json(0, "crease count n.json --with-classes --cells --json");
    test_assert_fields(report,
                       "{'cells': [1, 3, 3], 'degree_histogram': {'2': 3}, 'generic': true}");
    json_decref(report);
}
END_TEST

void test_suite(TCase *tests)
{
    tcase_add_loop_test(tests, only_the_winners_ties_cut, 0, test_seeds(100));
    tcase_add_loop_test(tests, one_network_keeps_each_point_and_knows_its_class, 0, test_seeds(40));
    tcase_add_test(tests, three_classes_meet_along_three_rays);
}
