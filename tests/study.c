/* Studies, tables and charts, through the public API alone. */
#include "support/support.h"

#include <string.h>

#define LINES "data/cases/shallow-generic-d2-n6.json" /* 22 regions, diameter 6 */

static void assert_file_has(const char *path, const char *expected)
{
    const char *text = test_run("cat %s", path)->out;
    ck_assert_msg(strstr(text, expected), "no \"%s\" in\n%.1500s", expected, text);
}

static void note_warning(void *context, const char *message)
{
    fprintf(context, "%s\n", message);
}

/* LINES, under two names. */
static crease_study *study_of_lines(const crease_study_options *options)
{
    crease_net net;
    crease_study *study = NULL;
    test_net_read(&net, LINES);
    ASSERT_OK(crease_study_new(&study, options, &err));
    ASSERT_OK(crease_study_add(study, &(crease_subject){.name = "a", .net = &net}, &err));
    ASSERT_OK(crease_study_add(study, &(crease_subject){.name = "b", .net = &net}, &err));
    crease_net_clear(&net);
    return study;
}

/* The certificate is far longer than the socket's buffer, and the checker reads none of it. */
START_TEST(a_checker_that_leaves_early_certifies_nothing)
{
    test_write_file("checker",
                    _i ? "#!/bin/sh\necho '{\"accepted\": false}'; exit 1\n" : "#!/bin/sh\n");
    ck_assert_int_eq(test_run("chmod +x checker")->status, 0);
    crease_study *study = NULL;
    crease_net net;
    test_net_read(&net, "data/grid/d3_w16_l2_t0.safetensors");
    const crease_study_options options = {.certify = "-", .checker = "./checker"};
    ASSERT_OK(crease_study_new(&study, &options, &err));
    ck_assert_int_eq(crease_study_add(study, &(crease_subject){.name = "m", .net = &net}, NULL),
                     _i ? CREASE_OK : CREASE_EIO);
    ck_assert(crease_study_refuted(study) == _i);
    crease_study_free(study);
    crease_net_clear(&net);
}
END_TEST

START_TEST(a_study_is_measured_certified_and_tabulated)
{
    FILE *file = fopen("out", "w");
    crease_study *study = study_of_lines(&(crease_study_options){
        .diameters = true, .certify = "proofs", .warn = note_warning, .context = file});
    slong lower = 0, upper = 0;
    ck_assert(crease_study_diameter(&lower, &upper, study, 1) && lower == 6 && upper == 6);
    ck_assert(fmpz_equal_si(crease_study_counts(study, 0)->regions, 22));
    ck_assert_str_eq(crease_study_name(study, 1), "b");
    ck_assert_int_eq(test_run("crease-check %s", crease_study_certificate(study, 1))->status, 0);
    ck_assert(!crease_study_refuted(study) && !crease_study_counts(study, 2) &&
              !crease_study_counts_with_data(study, 0));
    ck_assert_int_eq(crease_study_add(study, &(crease_subject){.name = "none"}, NULL),
                     CREASE_EINPUT);
    crease_table_options table = {CREASE_TABLE_CSV, "networks,diameter", .decimals = &(int){0}};
    ASSERT_OK(crease_study_write_table(file, study, &table, &err));
    fclose(file);
    crease_study_free(study);
    assert_file_has("out", "b is the same network as a");
    assert_file_has("out", "\n2,1 x 6,2,6,0,6,6,false,");
}
END_TEST

START_TEST(charts_outlive_their_study)
{
    crease_study *study = study_of_lines(&(crease_study_options){.diameters = true});
    crease_figure *figures[3] = {0};
    crease_figure_options options = {.title = "A title", .numbers = true};
    crease_growth_options growth = {.steps = (slong[]){700, 30}};
    ASSERT_OK(crease_plot_degrees(figures, study, &options, &err));
    ASSERT_OK(crease_plot_growth(figures + 1, study, &growth, &options, &err));
    ASSERT_OK(crease_plot_growth(figures + 2, study, NULL, &options, &err));
    crease_study_free(study);
    ck_assert_ptr_null(crease_figure_remark(figures[1], 0));
    ck_assert_ptr_nonnull(strstr(crease_figure_remark(figures[2], 0), "in the order given"));
    FILE *file = fopen("out", "w");
    for (int k = 0; k < 3; k++) {
        ASSERT_OK(crease_figure_write(file, figures[k], CREASE_FIGURE_CSV, NULL, &err));
        ASSERT_OK(crease_figure_write(file, figures[k], CREASE_FIGURE_SVG, NULL, &err));
        crease_figure_free(figures[k]);
    }
    fclose(file);
    assert_file_has("out", "degree,regions\n2,1 x 6,2,");
    assert_file_has("out", "diameter_ceiling\n30,b,2,");
    assert_file_has("out", "diameter_ceiling\n1,a,2,");
    assert_file_has("out", ">A title<");
}
END_TEST

START_TEST(what_a_study_lacks_is_refused)
{
    crease_study *study = NULL;
    crease_figure *figure = NULL;
    bool diameters = false;
    ck_assert_int_eq(
        crease_study_new(&study, &(crease_study_options){.diameters = true, .limit = 3}, NULL),
        CREASE_EINPUT);
    ck_assert_int_eq(crease_plot_degrees(&figure, study, NULL, NULL), CREASE_EINPUT);
    ck_assert_int_eq(crease_plot_regions(&figure, NULL, NULL, NULL, NULL), CREASE_EINPUT);
    ck_assert_int_eq(
        crease_table_needs(&diameters, &(crease_table_options){.decimals = &(int){31}}, NULL),
        CREASE_EINPUT);
    study = study_of_lines(NULL);
    ck_assert_int_eq(crease_study_write_table(stdout, study,
                                              &(crease_table_options){.columns = "diameter"}, NULL),
                     CREASE_EINPUT);
    ck_assert_int_eq(crease_plot_growth(&figure, study, NULL, NULL, NULL), CREASE_EINPUT);
    ck_assert_ptr_null(figure);
    ASSERT_OK(crease_plot_degrees(&figure, study, NULL, &err));
    ck_assert_int_eq(crease_figure_write(stdout, figure, CREASE_FIGURE_JSON, NULL, NULL),
                     CREASE_EINPUT);
    crease_figure_free(figure);
    crease_study_free(study);
}
END_TEST

START_TEST(a_stop_ends_drawing_and_writing)
{
    crease_stop_flag stop = 0;
    crease_figure_options options = {.numbers = true, .run = &(crease_run){.stop = &stop}};
    crease_net net;
    crease_figure *figure = NULL;
    test_net_read(&net, "data/grid/d2_w16_l3_t1.safetensors");
    ASSERT_OK(crease_plot_regions(&figure, &net, NULL, &options, &err));
    stop = 1;
    for (int format = CREASE_FIGURE_SVG; format <= CREASE_FIGURE_JSON; format++) {
        FILE *file = tmpfile();
        ck_assert_int_eq(
            crease_figure_write(file, figure, (crease_figure_format)format, options.run, NULL),
            CREASE_ESTOPPED);
        ck_assert_int_lt(ftell(file), 20000);
        fclose(file);
    }
    crease_figure_free(figure);
    ck_assert_int_eq(crease_plot_regions(&figure, &net, NULL, &options, NULL), CREASE_ESTOPPED);
    ck_assert_ptr_null(figure);
    crease_net_clear(&net);
}
END_TEST

void test_suite(TCase *tests)
{
    tcase_add_test(tests, a_study_is_measured_certified_and_tabulated);
    tcase_add_loop_test(tests, a_checker_that_leaves_early_certifies_nothing, 0, 2);
    tcase_add_test(tests, charts_outlive_their_study);
    tcase_add_test(tests, what_a_study_lacks_is_refused);
    tcase_add_test(tests, a_stop_ends_drawing_and_writing);
}
