/* verify: the known counterexamples, witnesses, budgets, and a fault for every check. */
#include "support/support.h"

#include <string.h>

#include <flint/fmpq_mat.h>

#include "analysis/claims/edit.h"
#include "analysis/claims/evidence.h"
#include "base/memory.h"
#include "base/packed.h"

/* Each network, with everything that fails on it. */
static const char *const standings[][2] = {
    {"counter-average-degree-above-2d-general-position", "theorem-3.1,theorem-3.4,one-flip"},
    {"counter-average-degree-above-2d-grid", "general_position,theorem-3.1,theorem-3.4"},
    {"counter-two-cells-average-above-4", "general_position,theorem-3.1,theorem-3.4"},
    {"counter-lemma-categories-degenerate",
     "generic,supertransversal,lemma-3.2,lemma-3.3,one-flip"},
    {"three-lines-through-a-point", "generic,general_position,supertransversal,lemma-3.3"},
    {"counter-lower-bound-parallel", "general_position,theorem-3.5"},
    {"counter-monotone-deep-after", "theorem-3.6"},
    {"counter-one-flip-not-adjacent", "one-flip"},
    {"diameter-product-bound-attained", "general_position,supertransversal,one-flip"},
    {"counter-monotone-deep-before", NULL},
    {"counter-diameter-above-m-to-the-l", NULL},
    {"shallow-generic-d4-n7", NULL},
    {"no-hidden-layer", NULL}};

static void read_case(crease_net *net, const char *name)
{
    char *path = crease_format("data/cases/%s.json", name);
    test_net_read(net, path);
    flint_free(path);
}

static crease_claim_set failures(const crease_verification *found)
{
    crease_claim_set set = 0;
    for (int c = 0; c < CREASE_CLAIMS; c++) {
        ck_assert_int_ne(found->findings[c].standing, CREASE_UNDECIDED);
        set |= found->findings[c].standing == CREASE_FAILS ? CREASE_CLAIM_BIT(c) : 0;
    }
    return set;
}

START_TEST(known_networks_have_their_standing)
{
    crease_net net;
    crease_verification found;
    crease_claim_set expected = 0;
    read_case(&net, standings[_i][0]);
    crease_verification_init(&found);
    ASSERT_OK(crease_verify(&found, &net, NULL, &err));
    if (standings[_i][1])
        ASSERT_OK(crease_claims_parse(&expected, standings[_i][1], &err));
    ck_assert_uint_eq(failures(&found), expected);
    ck_assert_int_eq(found.step_count, net.neurons);
    crease_verification_clear(&found);
    crease_net_clear(&net);
}
END_TEST

static void assert_witnesses(const crease_finding *finding, const crease_net *net,
                             const crease_box *box)
{
    for (int i = 0; i < finding->cell_count; i++) {
        int8_t signs[8];
        ck_assert_int_eq(finding->cells[i].dim, net->dim);
        crease_net_eval(NULL, signs, NULL, net, finding->cells[i].point);
        char *text = crease_signs_text(signs, net->neurons);
        ck_assert_str_eq(text, finding->cells[i].signs);
        ck_assert(!box || crease_box_contains(box, finding->cells[i].point));
        flint_free(text);
    }
}

/* Whether every `size` of a layer's rows, each cut to its first `columns`, are independent. The
 * bias is the last column. */
static bool all_subsets_independent(const crease_net *net, slong layer, slong columns, slong size)
{
    crease_signal_range inputs = crease_layer_signals(net, layer);
    bool independent = true;
    for (unsigned subset = 0; subset < 1U << crease_net_width(net, layer); subset++) {
        if (__builtin_popcount(subset) != size)
            continue;
        fmpq_mat_t rows;
        fmpq_mat_init(rows, size, columns);
        for (slong i = 0, row = 0; row < size; row += subset >> i++ & 1)
            for (slong j = 0; j < columns; j++)
                crease_form_get_weight(fmpq_mat_entry(rows, row, j),
                                       net->pre + net->first[layer] + i,
                                       inputs.from + j < inputs.to ? inputs.from + j : -1);
        independent &= fmpq_mat_rref(rows, rows) == size;
        fmpq_mat_clear(rows);
    }
    return independent;
}

static bool in_general_position(const crease_net *net)
{
    bool general = true;
    for (slong l = 0; l < net->layers; l++) {
        slong m = crease_layer_signals(net, l).to - crease_layer_signals(net, l).from;
        general = general &&
                  all_subsets_independent(net, l, m, FLINT_MIN(m, crease_net_width(net, l))) &&
                  all_subsets_independent(net, l, m + 1, m + 1);
    }
    return general;
}

/* A cell is a facet of another if it has one dimension less and no sign against it. */
static void assert_facets_match_signs(const crease_evidence *e)
{
    const crease_cell_list *cells = &e->cells;
    slong dim = e->net->dim, by_signs[4] = {0};
    for (slong a = 0; a < cells->count; a++)
        for (slong b = 0; b < cells->count; b++) {
            const uint64_t *inner = crease_table_key(&cells->signs, a);
            const uint64_t *outer = crease_table_key(&cells->signs, b);
            bool is_facet = cells->dims[a] + 1 == cells->dims[b];
            for (slong i = 0; is_facet && i < e->net->neurons; i++)
                is_facet = crease_packed_sign(inner, i) == 0 ||
                           crease_packed_sign(inner, i) == crease_packed_sign(outer, i);
            by_signs[cells->dims[b]] += is_facet;
        }
    fmpz *facets = crease_integers_new(dim + 1);
    ASSERT_OK(crease_count_cell_facets(facets, e->net, &e->domain, &err));
    for (slong k = 1; k <= dim; k++) {
        ck_assert_int_eq(fmpz_get_si(facets + k), by_signs[k]);
        if (e->counts.generic)
            ck_assert_int_eq(by_signs[k], 2 * (dim - k + 1) * fmpz_get_si(e->counts.cells + k - 1));
    }
    crease_integers_free(facets, dim + 1);
}

static void assert_cells_match_counts(const crease_evidence *e)
{
    slong all[4] = {0}, on_last[4] = {0};
    for (slong i = 0; i < e->cells.count; i++) {
        const uint64_t *cell = crease_table_key(&e->cells.signs, i);
        all[e->cells.dims[i]]++;
        on_last[e->cells.dims[i]] += crease_packed_sign(cell, e->net->neurons - 1) == 0;
    }
    for (slong k = 0; k <= e->net->dim; k++) {
        ck_assert_int_eq(fmpz_get_si(e->result->steps->cells + k), all[k]);
        ck_assert_int_eq(fmpz_get_si(e->result->steps->on_neuron + k), on_last[k]);
    }
}

/* The dimension of the cell that has cell i's signs but for one, or -1. */
static slong changed_dim(const crease_cell_list *cells, slong i, slong neuron, int sign)
{
    uint64_t key = *crease_table_key(&cells->signs, i);
    crease_packed_set(&key, neuron, sign);
    slong found = crease_table_find(&cells->signs, &key);
    return found < 0 ? -1 : cells->dims[found];
}

static void assert_classes_match_definition(const crease_evidence *e)
{
    const crease_cell_list *cells = &e->cells;
    for (slong neuron = 0; neuron < e->net->neurons; neuron++) {
        crease_cell_classes want = {0};
        for (slong i = 0; i < cells->count; i++) {
            int sign = (int)crease_packed_sign(crease_table_key(&cells->signs, i), neuron);
            slong wall = changed_dim(cells, i, neuron, 0), dim = cells->dims[i];
            if (sign == 0)
                want.on_neuron++;
            else if (wall < 0)
                want.untouched++;
            else if (wall == dim - 1 && changed_dim(cells, i, neuron, -sign) == dim)
                want.halves++;
            else
                want.unclassified++;
        }
        ck_assert_int_eq(memcmp(&want, e->result->classes + neuron, sizeof want), 0);
    }
}

START_TEST(degenerate_networks_are_judged_consistently)
{
    crease_rng rng = crease_rng_seeded(_i);
    crease_net net;
    crease_box box;
    test_net_degenerate(&net, &rng, 3, 8);
    test_box_small(&box, &rng, net.dim);
    if (_i % 8 == 0 && net.dim > 1)
        fmpq_set(box.high + _i / 8 % net.dim, box.low + _i / 8 % net.dim);
    crease_verify_options options = {.box = _i % 4 ? NULL : &box};
    crease_audit *audit = crease_audit_new();
    const crease_verification *found = crease_audit_verification(audit);
    crease_evidence e;
    ASSERT_OK(crease_evidence_init(&e, audit, &net, &options, &err));
    for (crease_claim c = 0; c < CREASE_CLAIMS; c++)
        if (crease_judge(&e, c) && c != CREASE_SUPERTRANSVERSAL)
            assert_witnesses(found->findings + c, &net, options.box);

    crease_claim_set sure;
    ASSERT_OK(crease_claims_parse(&sure,
                                  e.counts.generic ? "injective,euler,zaslavsky,lemma-3.2,lemma-3.3"
                                                   : "injective,euler,zaslavsky",
                                  &err));
    ck_assert_uint_eq(failures(found) & sure, 0);
    ck_assert_int_eq(crease_judge(&e, CREASE_DEGREE_LOG)->standing, CREASE_HOLDS);
    ck_assert(!e.counts.generic || crease_judge(&e, CREASE_DEGREE_DEPTH)->standing == CREASE_HOLDS);
    ck_assert_int_eq(found->findings[CREASE_GENERIC].cell_count, !e.counts.generic);
    ck_assert(e.counts.generic || found->findings[CREASE_SUPERTRANSVERSAL].cell_count == 1);
    ck_assert_int_eq(found->findings[CREASE_GENERAL_POSITION].standing == CREASE_HOLDS,
                     in_general_position(e.net));
    assert_cells_match_counts(&e);
    assert_facets_match_signs(&e);
    assert_classes_match_definition(&e);
    crease_evidence_clear(&e);
    crease_audit_free(audit);
    crease_box_clear(&box);
    crease_net_clear(&net);
}
END_TEST

/* With x_2 = 2 the three neurons meet at x_1 = 1. */
START_TEST(a_fixed_input_lowers_the_dimension)
{
    json_t *report = test_run_json(
        0, "crease verify data/cases/three-lines-through-a-point.json --box 0:3,2:2 --json");
    test_assert_fields(json_array_get(json_object_get(report, "peeling"), 0), "{'cells': [1, 2]}");
    test_assert_fields(json_object_get(json_object_get(report, "claims"), "euler"),
                       "{'status': 'holds', 'detail': 'the alternating sum is -1'}");
    for (int i = 0; i < 2; i++) {
        json_t *details = json_object_get(report, "assumption_details");
        json_t *entry = json_object_get(details, i ? "generic" : "supertransversal");
        json_t *cells = json_object_get(json_object_get(entry, "witness"), "cells");
        json_t *point = json_object_get(json_array_get(cells, 0), "point");
        ck_assert_str_eq(json_string_value(json_array_get(point, 1)), "2");
    }
    json_decref(report);
}
END_TEST

START_TEST(bad_arguments_get_a_status)
{
    crease_net net;
    crease_box box;
    crease_verification found;
    crease_claim_set set;
    read_case(&net, "three-lines-through-a-point");
    crease_box_init(&box, 2);
    crease_verification_init(&found);
    ck_assert_int_eq(crease_verify(NULL, &net, NULL, NULL), CREASE_EINPUT);
    ck_assert_int_eq(crease_verify(&found, NULL, NULL, NULL), CREASE_EINPUT);
    fmpq_set_si(box.low, 2, 1);
    ck_assert_int_eq(crease_verify(&found, &net, &(crease_verify_options){.box = &box}, NULL),
                     CREASE_EINPUT);
    ck_assert_int_eq(crease_claims_parse(&set, NULL, NULL), CREASE_EINPUT);
    ck_assert_str_eq(crease_claim_name(CREASE_CLAIMS), "unknown");
    ck_assert_str_eq(crease_standing_name((crease_standing)-1), "unknown");
    ck_assert(!crease_net_is_plain(NULL));
    crease_verification_clear(NULL);
    crease_verification_clear(&found);
    crease_box_clear(&box);
    crease_net_clear(&net);
}
END_TEST

START_TEST(many_inputs_are_no_obstacle)
{
    const char *always = "injective,theorem-3.1,euler";
    ck_assert_int_eq(
        test_run("crease random --inputs 20 --hidden 3,2 --family zero-biases -o n.json "
                 "&& crease verify n.json --box -1:1 --require %s",
                 always)
            ->status,
        0);
    ck_assert_int_eq(test_run("crease random --inputs 20 --hidden 3,2 -o n.json && crease verify "
                              "n.json --require assumptions,lemma-3.2,lemma-3.3,%s",
                              always)
                         ->status,
                     0);
}
END_TEST

/* No network is known to break these, so the evidence is damaged instead. */
static const crease_claim unbroken[] = {
    CREASE_INJECTIVE,         CREASE_THEOREM_3_7, CREASE_THEOREM_3_8_UPPER,
    CREASE_THEOREM_3_8_LOWER, CREASE_EULER,       CREASE_ZASLAVSKY,
    CREASE_LEMMA_3_3,         CREASE_DEGREE_LOG,  CREASE_DEGREE_DEPTH};

static void damage(crease_evidence *e, crease_claim claim)
{
    if (claim == CREASE_INJECTIVE)
        crease_cell_list_add(&e->cells, crease_table_key(&e->cells.signs, 4), 1);
    else if (claim == CREASE_THEOREM_3_8_UPPER || claim == CREASE_THEOREM_3_8_LOWER)
        e->diameter.lower = e->diameter.upper = claim == CREASE_THEOREM_3_8_UPPER ? 7 : 1;
    else if (claim == CREASE_ZASLAVSKY)
        fmpz_add_ui(e->counts.regions, e->counts.regions, 1);
    else if (claim == CREASE_DEGREE_LOG || claim == CREASE_DEGREE_DEPTH)
        fmpz_add_ui(e->counts.degrees + 3, e->counts.degrees + 3, 9);
    else if (claim == CREASE_LEMMA_3_3)
        fmpz_add_ui(e->result->steps[5].without, e->result->steps[5].without, 1);
    else
        fmpz_add_ui(e->counts.cells + 1, e->counts.cells + 1, 1);
}

START_TEST(an_injected_fault_is_caught)
{
    crease_net net;
    crease_audit *audit = crease_audit_new();
    crease_evidence e;
    read_case(&net, "shallow-generic-d2-n6");
    for (int damaged = 0; damaged < 2; damaged++) {
        ASSERT_OK(crease_evidence_init(&e, audit, &net, &(crease_verify_options){0}, &err));
        ck_assert(crease_need(&e, CREASE_PART_CELLS, NULL) &&
                  crease_need(&e, CREASE_PART_DIAMETER, NULL) &&
                  crease_peel(&e, net.neurons, e.result->findings + CREASE_LEMMA_3_3));
        if (damaged)
            damage(&e, unbroken[_i]);
        ck_assert_int_eq(crease_judge(&e, unbroken[_i])->standing,
                         damaged ? CREASE_FAILS : CREASE_HOLDS);
        crease_evidence_clear(&e);
    }
    crease_audit_free(audit);
    crease_net_clear(&net);
}
END_TEST

/* The rows differ by a multiple of the first prime that general position is tried with. */
START_TEST(an_unlucky_prime_misleads_nobody)
{
    test_write_file("n.json", "{\"layers\": [{\"weight\": [[1, 0], [1, \"1152921504606847009\"]], "
                              "\"bias\": [0, 1]}, {\"weight\": [[1, 1]], \"bias\": [1]}]}");
    ck_assert_int_eq(test_run("crease verify n.json --require general_position")->status, 0);
}
END_TEST

/* The second layer's two neurons are copies, but neither ever vanishes on the first one's image. */
START_TEST(a_tail_can_fail_in_a_generic_network)
{
    test_write_file("n.json",
                    "{\"layers\": [{\"weight\": [[1]], \"bias\": [0]}, {\"weight\": [[1], "
                    "[2]], \"bias\": [1, 2]}, {\"weight\": [[1, 1]], \"bias\": [1]}]}");
    json_t *report = test_run_json(0, "crease verify n.json --json");
    test_assert_fields(json_object_get(report, "assumptions"),
                       "{'generic': true, 'supertransversal': false}");
    test_assert_fields(
        json_object_get(json_object_get(report, "assumption_details"), "supertransversal"),
        "{'witness': {'neurons': [{'layer': 2, 'neuron': 1}, {'layer': 2, 'neuron': 2}], "
        "'cells': [{'signs': '00+', 'point': ['-1']}]}}");
    json_decref(report);
}
END_TEST

START_TEST(the_report_has_the_peeling_table)
{
    json_t *report = test_run_json(
        1,
        "crease verify data/cases/counter-monotone-deep-after.json --json --require Theorem_3.6");
    test_assert_fields(json_array_get(json_object_get(report, "peeling"), 0),
                       "{'layer': 2, 'neuron': 2, 'cells': [8, 20, 13], 'on_neuron': [1, 2, 0], "
                       "'without': [7, 17, 11], 'recurrence': true}");
    test_assert_fields(json_object_get(json_object_get(report, "claims"), "theorem-3.6"),
                       "{'status': 'fails', 'detail': '34/11 falls to 40/13', 'unmet': []}");
    test_assert_fields(json_array_get(json_object_get(report, "classes"), 4),
                       "{'on_neuron': 3, 'untouched': 32, 'halves': 6, 'unclassified': 0}");
    json_decref(report);
}
END_TEST

START_TEST(the_text_says_whether_the_assumptions_hold)
{
    static const char *const cases[][2] = {
        {"counter-monotone-deep-after.json", "3.6       fails although the assumptions hold\n"},
        {"counter-lower-bound-parallel.json", "this assumption does not hold: general_position\n"},
        {"counter-lower-bound-on-box.json --box -1:1", "does not hold: whole_space\n"},
        {"counter-monotone-deep-after.json --budget 10", "with assumptions undecided: injective"},
        {"deep-generic-d3.json --with-output", "supertransversal  holds"}};
    const test_result *result = test_run("crease verify data/cases/%s", cases[_i][0]);
    ck_assert_int_eq(result->status, 0);
    ck_assert_msg(strstr(result->out, cases[_i][1]), "%s", result->out);
}
END_TEST

START_TEST(over_budget_is_undecided_and_says_so)
{
    const char *command = "crease verify data/cases/deep-generic-d3.json --json";
    json_t *report = test_run_json(0, "%s --budget 100 --require euler", command);
    test_assert_fields(json_object_get(report, "assumptions"),
                       "{'injective': null, 'generic': true}");
    test_assert_fields(json_object_get(json_object_get(report, "assumption_details"), "injective"),
                       "{'detail': 'over budget: more than 100 cells'}");
    json_decref(report);
    json_decref(test_run_json(3, "%s --budget 100 --require injective", command));
    report = test_run_json(3, "%s --budget 1", command);
    test_assert_fields(report, "{'complete': false}");
    json_decref(report);
    test_run_refused("theorem-3.8-upper", "%s --require theorem-3.8", command);
}
END_TEST

START_TEST(threads_change_no_byte)
{
    ck_assert_int_eq(test_run("for n in 1 3; do crease verify data/cases/montufar-folding-d2.json "
                              "--box 0:3 --json --threads $n >$n || exit; done; cmp 1 3")
                         ->status,
                     0);
}
END_TEST

void test_suite(TCase *tests)
{
    tcase_add_loop_test(tests, known_networks_have_their_standing, 0, TEST_COUNT(standings));
    tcase_add_loop_test(tests, degenerate_networks_are_judged_consistently, 0, 120);
    tcase_add_test(tests, a_fixed_input_lowers_the_dimension);
    tcase_add_test(tests, bad_arguments_get_a_status);
    tcase_add_test(tests, many_inputs_are_no_obstacle);
    tcase_add_loop_test(tests, an_injected_fault_is_caught, 0, TEST_COUNT(unbroken));
    tcase_add_test(tests, an_unlucky_prime_misleads_nobody);
    tcase_add_test(tests, a_tail_can_fail_in_a_generic_network);
    tcase_add_test(tests, the_report_has_the_peeling_table);
    tcase_add_loop_test(tests, the_text_says_whether_the_assumptions_hold, 0, 5);
    tcase_add_test(tests, over_budget_is_undecided_and_says_so);
    tcase_add_test(tests, threads_change_no_byte);
}
