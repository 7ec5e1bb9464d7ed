#include "cli/plot.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

int cli_plot_regions(crease_figure **figure, const crease_figure_options *options,
                     const cli_args *args)
{
    static const char *const fills[] = {"degree", "class", "slope", "none", NULL};
    int fill = CREASE_FILL_DEGREE;
    if (cli_value(args, "colour") && cli_value(args, "color"))
        return cli_fail("--colour is given twice");
    if (cli_choice(&fill, args, cli_value(args, "color") ? "color" : "colour", fills) != CLI_DONE)
        return CLI_BAD;
    const char *path = args->operands[1];
    cli_model model;
    crease_points *points = NULL;
    int status = cli_model_load(&model, args, path);
    if (status == CLI_DONE && cli_value(args, "points"))
        status = cli_model_points(&points, &model, args, cli_value(args, "points"));
    crease_picture_options picture = {.box = model.box,
                                      .points = points,
                                      .anchors = model.anchors,
                                      .projected = cli_value(args, "project") != NULL,
                                      .axes = cli_value(args, "orthonormal")
                                                  ? CREASE_AXES_ORTHONORMAL
                                              : cli_value(args, "slice")      ? CREASE_AXES_SLICE
                                              : cli_value(args, "from-layer") ? CREASE_AXES_FEATURES
                                                                              : CREASE_AXES_INPUTS,
                                      .colour = (crease_fill)fill,
                                      .boundary = cli_value(args, "boundary") != NULL,
                                      .graph = cli_value(args, "graph") != NULL,
                                      .with_classes = model.by_class};
    crease_error err;
    if (status == CLI_DONE)
        status = cli_check_file(crease_plot_regions(figure, &model.net, &picture, options, &err),
                                path, &err);
    crease_points_free(points);
    cli_model_clear(&model);
    return status;
}

/* A figure cannot say what it lacks as a table does, so it is drawn from all the files or none. */
static int measure_models(cli_study *study, const cli_args *args, crease_study_options options)
{
    int status = cli_study_init(study, args, options);
    return status == CLI_DONE ? cli_study_run(study, args->operands + 1, args->operand_count - 1)
                              : status;
}

int cli_plot_degrees(crease_figure **figure, const crease_figure_options *options,
                     const cli_args *args)
{
    cli_study study;
    crease_error err;
    int status = measure_models(&study, args, (crease_study_options){0});
    if (status == CLI_DONE)
        status = cli_check(crease_plot_degrees(figure, study.study, options, &err), &err);
    cli_study_clear(&study);
    return status;
}

static int read_steps(slong *steps, int count, const char *text)
{
    for (int k = 0; k < count && text; k++) {
        char *end = NULL;
        text += strspn(text, " ");
        steps[k] = strtol(text, &end, 10);
        end += strspn(end, " ");
        bool good = isdigit((unsigned char)*text) && steps[k] <= CREASE_MAX_STEP &&
                    *end == (k + 1 < count ? ',' : 0);
        text = good ? end + 1 : NULL;
    }
    return text ? CLI_DONE
                : cli_fail("--steps needs a whole number for each of the %d models, from 0 to %ld, "
                           "between commas",
                           count, CREASE_MAX_STEP);
}

int cli_plot_growth(crease_figure **figure, const crease_figure_options *options,
                    const cli_args *args)
{
    static const char *const variables[] = {"width", "depth", "checkpoint", NULL};
    int variable = -1, models = args->operand_count - 1;
    slong *steps = cli_value(args, "steps") ? crease_alloc(models, sizeof(slong)) : NULL;
    cli_study study = {0};
    int status = cli_choice(&variable, args, "against", variables);
    if (status == CLI_DONE && steps)
        status = read_steps(steps, models, cli_value(args, "steps"));
    crease_growth_options growth = {.against = (crease_against)(CREASE_AGAINST_WIDTH + variable),
                                    .steps = steps,
                                    .show = cli_value(args, "show"),
                                    .log_x = cli_value(args, "log-x") != NULL,
                                    .log_y = cli_value(args, "log-y") != NULL};
    const char *distance = cli_value(args, "near");
    fmpq_t near;
    fmpq_init(near);
    crease_study_options needs = {.near = distance ? near : NULL};
    crease_error err;
    if (status == CLI_DONE && distance)
        status = cli_check_file(crease_number_parse(near, distance, strlen(distance), &err),
                                "--near", &err);
    if (status == CLI_DONE && !distance && cli_value(args, "points"))
        status = cli_fail("plot growth takes --points only with --near");
    if (distance && !growth.show)
        growth.show = "near";
    if (status == CLI_DONE)
        status = cli_check(crease_growth_needs(&needs, &growth, &err), &err);
    if (status == CLI_DONE)
        status = measure_models(&study, args, needs);
    if (status == CLI_DONE)
        status = cli_check(crease_plot_growth(figure, study.study, &growth, options, &err), &err);
    cli_study_clear(&study);
    fmpq_clear(near);
    flint_free(steps);
    return status;
}

int cli_plot_capacity(crease_figure **figure, const crease_figure_options *options,
                      const cli_args *args)
{
    (void)args;
    crease_error err;
    return cli_check(crease_plot_capacity(figure, options, &err), &err);
}
