#include "cli/plot.h"

#include "analysis/locate/located.h"
#include "cli/study.h"

/* A figure cannot say what it lacks as a table does, so it is drawn from all the files or none. */
static int measure_models(cli_study *study, const cli_args *args)
{
    return cli_study_run(study, args->operands + 1, args->operand_count - 1);
}

static int count_located(const cli_study *study, crease_measurement *measurement,
                         const crease_space *space, const crease_points *points)
{
    const crease_run *run = &study->args->run;
    crease_located located;
    crease_error err;
    bool done =
        crease_located_init(&located, space, points, run) && crease_located_measure(&located, run);
    int status = done ? CLI_DONE : CLI_STOPPED;
    if (status == CLI_DONE && study->limit > 0)
        status = cli_check(crease_located_compare(&measurement->counts, &measurement->with_data,
                                                  &located, NULL, study->limit, run, &err),
                           &err);
    if (status == CLI_DONE) {
        /* Every region with data counts, whether or not the search came to it. */
        crease_located_counts(&measurement->with_data, &located, NULL);
        slong homeless = 0;
        for (slong i = 0; i < points->count; i++)
            homeless += located.place[i] < 0;
        if (homeless > 0)
            cli_message("%s: %ld of the %ld points lie on a crease or outside the box, so in no "
                        "region",
                        measurement->name, homeless, points->count);
    }
    crease_located_clear(&located);
    return status;
}

static int count_near_data(cli_study *study, crease_measurement *measurement,
                           const cli_model *model)
{
    crease_points *points = NULL;
    int status = cli_model_points(&points, model, study->args, cli_value(study->args, "points"));
    if (status == CLI_DONE) {
        crease_space *space = crease_space_new(&model->net, model->box);
        status = count_located(study, measurement, space, points);
        crease_space_free(space);
    }
    crease_points_free(points);
    return status;
}

int cli_plot_degrees(crease_figure *figure, json_t *report, const cli_args *args)
{
    (void)report;
    bool with_data = cli_value(args, "points") != NULL;
    cli_study study;
    int status = cli_study_init(&study, args, false);
    study.extend = with_data ? count_near_data : NULL;
    if (status == CLI_DONE)
        status = cli_integer(&study.limit, args, "limit", 1, WORD_MAX);
    if (status == CLI_DONE)
        status = measure_models(&study, args);
    if (status == CLI_DONE) {
        crease_summary table;
        crease_summary_init(&table, study.measurements, study.count, false);
        if (table.row_count > CREASE_MAX_PANELS)
            status = cli_fail("%ld architectures, over the limit of %d in one figure",
                              table.row_count, CREASE_MAX_PANELS);
        else
            crease_plot_degrees(figure, &table, with_data);
        crease_summary_clear(&table);
    }
    cli_study_clear(&study);
    return status;
}

int cli_plot_growth(crease_figure *figure, json_t *report, const cli_args *args)
{
    int against = -1;
    cli_study study;
    int status = cli_study_init(&study, args, true);
    if (status == CLI_DONE)
        status = cli_choice(&against, args, "against", crease_against_names);
    if (status == CLI_DONE)
        status = measure_models(&study, args);
    if (status == CLI_DONE) {
        if (against < 0)
            against = (int)crease_growth_variable(study.measurements, study.count);
        crease_summary table;
        crease_summary_init(&table, study.measurements, study.count,
                            against == CREASE_AGAINST_CHECKPOINT);
        crease_growth growth;
        crease_growth_init(&growth, &table, (crease_against)against);
        crease_plot_growth(figure, &growth);
        crease_growth_clear(&growth);
        crease_summary_clear(&table);
        json_object_set_new(report, "against", json_string(crease_against_names[against]));
    }
    cli_study_clear(&study);
    return status;
}

int cli_plot_capacity(crease_figure *figure, json_t *report, const cli_args *args)
{
    (void)report, (void)args;
    crease_plot_capacity(figure);
    return CLI_DONE;
}
