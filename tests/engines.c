/* The two engines against the known counts, against each other, and under changes of a network that
 * cannot change its cells. */
#include "support/support.h"

#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

#include "base/memory.h"
#include "exact/isa.h"

static void count_with(crease_counts *counts, const crease_net *net, const crease_box *box,
                       crease_engine engine, bool cells)
{
    crease_count_options options = {.box = box, .engine = engine, .cells = cells};
    crease_counts_init(counts);
    ASSERT_OK(crease_count(counts, net, &options, &err));
}

static void assert_counts(const crease_counts *want, const crease_net *net, const crease_box *box,
                          crease_engine engine)
{
    crease_counts got;
    count_with(&got, net, box, engine, want->cell_count > 0);
    test_assert_same_counts(&got, want);
    crease_counts_clear(&got);
}

static const struct {
    const char *folder, *engine;
    json_int_t most_regions;
} known[] = {{"cases", "split", 1000},
             {"cases", "simplex", 1000},
             {"grid", "auto", 20000},
             {"bench", "auto", 250000}};

START_TEST(known_counts_agree)
{
    char *path = crease_format("data/%s/expected.jsonl", known[_i].folder);
    FILE *lines = fopen(path, "r");
    int compared = 0;
    for (json_t *line; (line = json_loadf(lines, JSON_DISABLE_EOF_CHECK, NULL)) != NULL;) {
        json_t *want = json_object_get(line, "count");
        const char *box = json_string_value(json_array_get(json_object_get(line, "args"), 0));
        if (json_integer_value(json_object_get(want, "regions")) <= known[_i].most_regions) {
            json_t *got = test_run_json(
                0, "crease count data/%s/%s --json --engine %s %s %s", known[_i].folder,
                json_string_value(json_object_get(line, "model")), known[_i].engine, box ? box : "",
                json_object_get(want, "cells") ? "--cells" : "");
            json_object_del(want, "diameter");
            char *fields = json_dumps(want, 0);
            test_assert_fields(got, fields);
            free(fields);
            json_decref(got);
            compared++;
        }
        json_decref(line);
    }
    ck_assert_int_ge(compared, 4);
    fclose(lines);
    flint_free(path);
}
END_TEST

enum { NETS_PER_SEED = 25 };

START_TEST(engines_agree_on_degenerate_networks)
{
    static const char *const kernels[] = {"portable", "avx2", "best"};
    if (_i == 0) {
        test_available(crease_best_isa() >= CREASE_AVX2, "AVX2");
        test_available(crease_best_isa() >= CREASE_AVX512, "AVX-512");
    }
    crease_rng rng = crease_rng_seeded((uint64_t)_i);
    for (int trial = 0; trial < NETS_PER_SEED; trial++) {
        crease_net net;
        crease_box box;
        test_net_degenerate(&net, &rng, 4, trial % 5 ? 7 : 12);
        test_box_small(&box, &rng, net.dim);
        if (trial % 7 == 0)
            ASSERT_OK(crease_net_with_output(&net, &net, &err));
        const crease_box *domain = trial % 2 ? &box : NULL;
        crease_counts want;
        count_with(&want, &net, domain, CREASE_ENGINE_SIMPLEX, trial % 3 > 0);
        for (int k = 0; k < TEST_COUNT(kernels); k++) {
            setenv("CREASE_SIMD", kernels[k], 1);
            assert_counts(&want, &net, domain, CREASE_ENGINE_SPLIT);
        }
        crease_counts_clear(&want);
        crease_box_clear(&box);
        crease_net_clear(&net);
    }
}
END_TEST

/* Several batches to a layer, and sets of neurons that take several words. */
START_TEST(engines_agree_on_wide_degenerate_networks)
{
    static const slong limits[][2] = {{1, 300}, {2, 90}, {3, 24}, {5, 11}};
    crease_rng rng = crease_rng_seeded(3000 + (uint64_t)_i);
    crease_net net;
    crease_box box;
    crease_counts want;
    test_net_degenerate(&net, &rng, limits[_i % 4][0], limits[_i % 4][1]);
    test_box_small(&box, &rng, net.dim);
    const crease_box *domain = _i % 3 ? NULL : &box;
    count_with(&want, &net, domain, CREASE_ENGINE_SIMPLEX, true);
    assert_counts(&want, &net, domain, CREASE_ENGINE_SPLIT);
    crease_counts_clear(&want);
    crease_box_clear(&box);
    crease_net_clear(&net);
}
END_TEST

/* Sums a hash of everything that a visitor is told, so that the order does not matter. */
typedef struct {
    slong neurons;
    _Atomic uint64_t sum;
} visit_digest;

static bool digest_region(void *context, int worker, const crease_region *region)
{
    (void)worker;
    visit_digest *digest = context;
    uint64_t hash = region->bounded;
    for (slong i = 0; i < digest->neurons; i++)
        hash = crease_mix(hash + (uint64_t)(region->signs[i] + 2));
    for (slong f = 0; f < region->degree; f++)
        for (slong k = region->facet_start[f]; k < region->facet_start[f + 1]; k++)
            hash = crease_mix(hash + (uint64_t)(1000 * f + region->facet_zeros[k] + 1));
    digest->sum += hash;
    return true;
}

START_TEST(engines_show_visitors_the_same_regions)
{
    crease_rng rng = crease_rng_seeded(1000 + (uint64_t)_i);
    for (int trial = 0; trial < NETS_PER_SEED; trial++) {
        crease_net net;
        crease_box box;
        crease_counts counts;
        test_net_degenerate(&net, &rng, 3, 14);
        test_box_small(&box, &rng, net.dim);
        crease_counts_init(&counts);
        visit_digest digests[2] = {{net.neurons, 0}, {net.neurons, 0}};
        for (int e = 0; e < 2; e++) {
            crease_count_options options = {.box = trial % 2 ? &box : NULL,
                                            .engine =
                                                e ? CREASE_ENGINE_SPLIT : CREASE_ENGINE_SIMPLEX,
                                            .run = &(crease_run){.threads = 1 + trial % 3},
                                            .visit = digest_region,
                                            .context = digests + e};
            ASSERT_OK(crease_count(&counts, &net, &options, &err));
        }
        ck_assert_msg(digests[0].sum == digests[1].sum && digests[0].sum, "trial %d", trial);
        crease_counts_clear(&counts);
        crease_box_clear(&box);
        crease_net_clear(&net);
    }
}
END_TEST

/* Neuron i becomes neuron place[i], times scale[i], and input j becomes inputs[j]. */
static void disguise(crease_net *result, const crease_net *net, const slong *place,
                     const fmpq *scale, const crease_form *inputs)
{
    crease_form *values = crease_forms_new(net->dim + net->neurons);
    crease_form *pre = crease_forms_new(net->neurons);
    fmpq *slope = crease_rationals_new(net->neurons), *inverse = crease_rationals_new(1);
    for (slong j = 0; j < net->dim; j++)
        crease_form_set(values + j, inputs + j);
    for (slong i = 0; i < net->neurons; i++) {
        crease_form *form = pre + place[i];
        crease_form_substitute(form, net->pre + i, values);
        fmpq_mul(form->bias, form->bias, scale + i);
        for (slong k = 0; k < form->length; k++)
            fmpq_mul(form->weight + k, form->weight + k, scale + i);
        fmpq_set(slope + place[i], net->slope + i);
        fmpq_inv(inverse, scale + i);
        crease_form_push(values + net->dim + i, net->dim + place[i], inverse);
    }
    crease_net_init(result, net->dim);
    for (slong l = 0; l < net->layers; l++)
        ASSERT_OK(crease_net_add_layer(result, pre + net->first[l], slope + net->first[l],
                                       crease_net_width(net, l), NULL, &err));
    crease_forms_free(values, net->dim + net->neurons);
    crease_forms_free(pre, net->neurons);
    crease_rationals_free(slope, net->neurons);
    crease_rationals_free(inverse, 1);
}

/* Anything from 2^-1100 to 2^1100, and seldom a double. */
static void random_scale(fmpq *scale, crease_rng *rng)
{
    fmpq_set_si(scale, crease_rng_between(rng, 1, 9), (ulong)crease_rng_between(rng, 1, 9));
    fmpq_mul_2exp(scale, scale, (ulong)crease_rng_between(rng, 0, 1100));
    fmpq_div_2exp(scale, scale, (ulong)crease_rng_between(rng, 0, 1100));
}

/* Shears and scalings of the identity keep it invertible. */
static void mix_inputs(crease_form *inputs, slong dim, crease_rng *rng)
{
    for (slong step = 0; step < 2 * dim; step++) {
        slong own = step % dim;
        crease_form mix;
        crease_form_init(&mix);
        for (slong j = 0; j < dim; j++) {
            fmpq_set_si(mix.bias, j == own ? -7 : crease_rng_between(rng, -5, 5), 3);
            crease_form_push(&mix, j, mix.bias);
        }
        fmpq_set_si(mix.bias, crease_rng_between(rng, -1000, 1000), 7);
        crease_form_substitute(inputs + own, &mix, inputs);
        crease_form_clear(&mix);
    }
}

enum { PERMUTE, SCALE, CHANGE_INPUT, DISGUISES };

static void random_disguise(crease_net *result, const crease_net *net, int kind, crease_rng *rng)
{
    slong *place = crease_alloc(net->neurons, sizeof(slong));
    fmpq *scale = crease_rationals_new(net->neurons);
    crease_form *inputs = crease_forms_new(net->dim);
    for (slong i = 0; i < net->neurons; i++) {
        slong start = net->first[crease_net_layer_of(net, i)];
        slong other = kind == PERMUTE ? crease_rng_between(rng, start, i) : i;
        place[i] = place[other];
        place[other] = i;
        fmpq_one(scale + i);
    }
    for (slong j = 0; j < net->dim; j++)
        crease_form_push(inputs + j, j, scale);
    for (slong i = 0; kind == SCALE && i < net->neurons; i++)
        random_scale(scale + i, rng);
    if (kind == CHANGE_INPUT)
        mix_inputs(inputs, net->dim, rng);
    disguise(result, net, place, scale, inputs);
    flint_free(place);
    crease_rationals_free(scale, net->neurons);
    crease_forms_free(inputs, net->dim);
}

START_TEST(disguises_leave_the_counts_alone)
{
    crease_rng rng = crease_rng_seeded(2000 + (uint64_t)_i);
    for (int trial = 0; trial < NETS_PER_SEED; trial++) {
        crease_net net, changed;
        crease_counts want;
        test_net_degenerate(&net, &rng, 3, trial % 5 ? 12 : 6);
        count_with(&want, &net, NULL, CREASE_ENGINE_SPLIT, true);
        random_disguise(&changed, &net, _i % DISGUISES, &rng);
        assert_counts(&want, &changed, NULL,
                      trial % 5 ? CREASE_ENGINE_SPLIT : CREASE_ENGINE_SIMPLEX);
        crease_counts_clear(&want);
        crease_net_clear(&changed);
        crease_net_clear(&net);
    }
}
END_TEST

/* Tangents of the parabola y = x^2, or of a paraboloid, all bound the region above it. */
static void tangents(crease_net *net, slong dim, slong count, crease_rng *rng)
{
    crease_form *forms = crease_forms_new(count);
    for (slong i = 0; i < count; i++) {
        long square = 0;
        for (slong j = 0; j < dim; j++) {
            long at = j ? crease_rng_between(rng, -40, 40) : i - count / 2;
            fmpq_set_si(forms[i].bias, j + 1 < dim ? -2 * at : 1, 1);
            crease_form_push(forms + i, j, forms[i].bias);
            square += j + 1 < dim ? at * at : 0;
        }
        fmpq_set_si(forms[i].bias, square, 1);
    }
    crease_net_init(net, dim);
    ASSERT_OK(crease_net_add_layer(net, forms, NULL, count, NULL, &err));
    crease_forms_free(forms, count);
}

START_TEST(a_region_may_have_hundreds_of_facets)
{
    crease_rng rng = crease_rng_seeded(3);
    crease_net net;
    crease_counts counts;
    tangents(&net, 2, 200, &rng);
    count_with(&counts, &net, NULL, CREASE_ENGINE_SPLIT, true);
    ck_assert_int_eq(fmpz_get_si(counts.regions), 1 + 200 + 200 * 199 / 2);
    ck_assert_int_eq(fmpz_get_si(counts.cells), 200 * 199 / 2);
    ck_assert_int_eq(fmpz_get_si(counts.cells + 1), 200 * 200);
    ck_assert_int_eq(counts.degree_count, 201);
    crease_counts_clear(&counts);
    crease_net_clear(&net);

    /* In three dimensions, integer points of tangency are often on one circle. */
    tangents(&net, 3, 80, &rng);
    count_with(&counts, &net, NULL, CREASE_ENGINE_SPLIT, true);
    slong euler = 0;
    for (slong k = 0; k <= 3; k++)
        euler += (k % 2 ? -1 : 1) * fmpz_get_si(counts.cells + k);
    ck_assert(euler == -1 && counts.degree_count == 81 && !counts.generic);
    crease_counts_clear(&counts);
    crease_net_clear(&net);
}
END_TEST

START_TEST(copies_of_a_neuron_cost_no_more_than_their_number)
{
    json_t *report = test_run_json(
        0,
        "{ printf '{\"layers\": [{\"weight\": [[1]'; yes ', [2]' | head -n 50000;\n"
        "  printf ']}, {\"weight\": [[1'; yes ', 1' | head -n 50000; echo ']]}]}'; } > net.json\n"
        "crease count net.json --cells --json");
    test_assert_fields(report, "{'cells': [1, 2], 'generic': false}");
    struct rusage usage;
    getrusage(RUSAGE_CHILDREN, &usage);
    ck_assert_int_lt(usage.ru_maxrss, 1000000); /* KB */
    json_decref(report);
}
END_TEST

START_TEST(engines_agree_in_high_dimension)
{
    static const slong shapes[][5] = {{8, 8, 2, 1, 0}, {9, 9, 1, 1, 0}, {20, 4, 4, 1, 0}};
    crease_rng rng = crease_rng_seeded((uint64_t)_i);
    crease_net net;
    crease_counts want;
    test_net_dense(&net, &rng, shapes[_i]);
    count_with(&want, &net, NULL, CREASE_ENGINE_SIMPLEX, false);
    assert_counts(&want, &net, NULL, CREASE_ENGINE_SPLIT);
    crease_counts_clear(&want);
    crease_net_clear(&net);
}
END_TEST

/* The first layer sees one direction, and a skip sees the others. */
START_TEST(auto_splits_a_huge_cube_of_few_dimensions)
{
    const slong dim = 2 + _i;
    crease_net net;
    crease_net_init(&net, dim);
    crease_form *forms = crease_forms_new(dim);
    for (slong j = 0; j < dim; j++)
        crease_form_push(forms + j, j, &(fmpq){1, 1});
    ASSERT_OK(crease_net_add_layer(&net, forms, NULL, 1, NULL, &err));
    ASSERT_OK(crease_net_add_layer(&net, forms + 1, NULL, dim - 1, NULL, &err));
    ck_assert_int_eq(crease_count_engine(&net, &(crease_count_options){0}),
                     dim <= 5 ? CREASE_ENGINE_SPLIT : CREASE_ENGINE_SIMPLEX);
    crease_forms_free(forms, dim);
    crease_net_clear(&net);
}
END_TEST

START_TEST(a_box_of_784_inputs_is_not_taken_by_its_corners)
{
    crease_rng rng = crease_rng_seeded(4);
    crease_net net;
    crease_box box;
    crease_counts counts;
    test_net_dense(&net, &rng, (const slong[]){784, 6, 1, 0});
    crease_box_init(&box, 784);
    count_with(&counts, &net, &box, CREASE_ENGINE_AUTO, false);
    ck_assert_int_eq(fmpz_get_si(counts.bounded), 64);
    crease_count_options split = {.box = &box, .engine = CREASE_ENGINE_SPLIT};
    ck_assert_int_eq(crease_count(&counts, &net, &split, NULL), CREASE_ELIMIT);
    crease_counts_clear(&counts);
    crease_box_clear(&box);
    crease_net_clear(&net);
}
END_TEST

void test_suite(TCase *tests)
{
    tcase_add_loop_test(tests, known_counts_agree, 0, TEST_COUNT(known));
    tcase_add_loop_test(tests, engines_agree_on_degenerate_networks, 0, test_seeds(24));
    tcase_add_loop_test(tests, engines_agree_on_wide_degenerate_networks, 0, test_seeds(16));
    tcase_add_loop_test(tests, engines_show_visitors_the_same_regions, 0, test_seeds(8));
    tcase_add_loop_test(tests, disguises_leave_the_counts_alone, 0, test_seeds(12));
    tcase_add_test(tests, a_region_may_have_hundreds_of_facets);
    tcase_add_test(tests, copies_of_a_neuron_cost_no_more_than_their_number);
    tcase_add_loop_test(tests, engines_agree_in_high_dimension, 0, 3);
    tcase_add_loop_test(tests, auto_splits_a_huge_cube_of_few_dimensions, 0, 6);
    tcase_add_test(tests, a_box_of_784_inputs_is_not_taken_by_its_corners);
}
