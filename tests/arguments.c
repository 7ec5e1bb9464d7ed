/* Bad and aliased arguments to the public functions of networks, numbers, files and counts. */
#include "support/support.h"

#include <string.h>

#include <crease/json.h>

#define TRIANGLE "data/examples/triangle.json"

START_TEST(a_layer_may_copy_the_networks_own)
{
    crease_net net;
    test_net_read(&net, TRIANGLE);
    for (int round = 0; round < 6; round++) {
        slong width = net.neurons;
        ASSERT_OK(crease_net_add_layer(&net, net.pre, net.slope, width, net.origin[0], &err));
        for (slong i = 0; i < width; i++)
            ck_assert(fmpq_equal(net.pre[i].bias, net.pre[width + i].bias) &&
                      fmpq_equal(net.pre[i].weight, net.pre[width + i].weight));
    }
    ASSERT_OK(crease_net_set_outputs(&net, net.out, 1, net.origin[net.layers], &err));
    crease_net_clear(&net);

    crease_form form;
    crease_form_init(&form);
    crease_form_push(&form, 0, &(fmpq){7, 2});
    for (slong signal = 1; signal < 100; signal++)
        crease_form_push(&form, signal, form.weight);
    ck_assert(fmpq_equal(form.weight + 99, &(fmpq){7, 2}));
    crease_form_clear(&form);
}
END_TEST

START_TEST(a_bad_argument_gets_a_status)
{
    crease_net net;
    crease_box box;
    crease_counts counts;
    crease_form disorder;
    test_net_read(&net, TRIANGLE);
    crease_box_init(&box, 2);
    crease_counts_init(&counts);
    crease_form_init(&disorder);
    fmpq one = {1, 1};
    crease_form_push(&disorder, 1, &one);
    crease_form_push(&disorder, 0, &one);
    fmpq_set_si(box.low, 2, 1);
    crease_scalar *f = NULL;
    crease_model *model = NULL;
    crease_output *output = NULL;
    crease_board *board = NULL;
    crease_counter *counter = NULL;
    char *answer = NULL;
    crease_count_options backwards = {.checkpoint = "state", .checkpoint_seconds = -1};
    const crease_status statuses[] = {
        crease_number_parse(NULL, "1", 1, NULL),
        crease_number_parse(&one, NULL, 1, NULL),
        crease_net_add_layer(NULL, net.pre, NULL, 1, NULL, NULL),
        crease_net_add_layer(&net, NULL, NULL, 1, NULL, NULL),
        crease_net_add_layer(&net, &disorder, NULL, 1, NULL, NULL),
        crease_net_set_outputs(&net, NULL, 1, NULL, NULL),
        crease_net_set_outputs(&net, net.out, -1, NULL, NULL),
        crease_net_with_output(NULL, &net, NULL),
        crease_net_write_json(NULL, &net, NULL),
        crease_net_write_json(stdout, NULL, NULL),
        crease_net_of(&net, NULL, NULL, NULL),
        crease_class_net(NULL, &net, 0, NULL),
        crease_box_parse(&box, NULL, NULL),
        crease_box_around(&box, NULL, &one, NULL),
        crease_box_intersect(NULL, &box, NULL),
        crease_scalar_parse(&f, NULL, NULL),
        crease_scalar_linear(&f, &disorder, NULL),
        crease_scalar_margin(&f, -1, NULL),
        crease_scalar_eval(&one, NULL, NULL, 1, NULL),
        crease_model_new(&model, NULL, NULL, NULL),
        crease_model_carry(&one, NULL, &one, NULL),
        crease_output_open(&output, NULL, NULL),
        crease_output_commit(NULL, NULL),
        crease_certify(&counts, NULL, &net, NULL, 0, NULL, NULL),
        crease_certify(&counts, stdout, &net, &box, 0, NULL, NULL),
        crease_count(&counts, &net, &backwards, NULL),
        crease_board_open(&board, &net, NULL, 0, NULL),
        crease_board_open(&board, &net, &(crease_count_options){.box = &box}, 1, NULL),
        crease_board_close(&counts, NULL, NULL),
        crease_counter_new(&counter, "1 all\n{}", NULL),
        crease_counter_obey(&answer, NULL, "", NULL, NULL)};
    for (int i = 0; i < TEST_COUNT(statuses); i++)
        ck_assert_msg(statuses[i] == CREASE_EINPUT, "call %d gave %d", i, statuses[i]);
    crease_form_clear(&disorder);
    crease_counts_clear(&counts);
    crease_box_clear(&box);
    crease_net_clear(&net);
}
END_TEST

START_TEST(without_a_status_a_bad_argument_is_harmless)
{
    crease_net net;
    test_net_read(&net, TRIANGLE);
    crease_net_prefix(&net, &net, 99);
    crease_net_note(&net, (crease_note_kind)9, "no such kind");
    crease_net_eval(NULL, NULL, NULL, &net, NULL);
    crease_net_swap(&net, NULL);
    ck_assert(net.neurons == 3 && net.note_count == 0);
    ck_assert(crease_net_width(&net, 1) == 0 && crease_net_layer_of(&net, 3) == -1);
    ck_assert_str_eq(crease_note_kind_name((crease_note_kind)-1), "unknown");
    char hex[65] = "x", *signs = crease_signs_text((int8_t[]){-9, 0, 9}, 3);
    crease_net_fingerprint(hex, NULL);
    ck_assert(strcmp(signs, "-0+") == 0 && !*hex);
    ck_assert(!crease_number_set_double(NULL, 1) && !crease_number_decimal(NULL, 1));
    ck_assert(!crease_json_text(NULL) && !crease_json_rationals(NULL, 1) &&
              !crease_json_notes(NULL));
    ck_assert(crease_class_of(NULL, 3) == -1 && crease_class_of_signs(&net, 0, NULL) == -1);
    flint_free(signs);
    crease_net_clear(&net);
    crease_net_clear(NULL);
    crease_box_clear(NULL);
    crease_form_clear(NULL);
    crease_counts_clear(NULL);
    crease_counts_average_degree(NULL, NULL);
    crease_csv_text(NULL, NULL);
}
END_TEST

void test_suite(TCase *tests)
{
    tcase_add_test(tests, a_layer_may_copy_the_networks_own);
    tcase_add_test(tests, a_bad_argument_gets_a_status);
    tcase_add_test(tests, without_a_status_a_bad_argument_is_harmless);
}
