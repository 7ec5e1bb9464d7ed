#include "cli/level.h"

int cli_level_begin(const cli_level_job *job, crease_status status, const crease_error *err)
{
    const cli_args *args = job->args;
    int result = cli_check_file(status, args->operands[0], err);
    if (result == CLI_BAD || job->report)
        return result;
    if (!*job->started)
        cli_print_shape(args, &job->model->net);
    *job->started = true;
    if (job->class_number >= 0)
        cli_print_line(args, "class", "%ld", job->class_number);
    if (result == CLI_STOPPED)
        cli_print_line(args, "incomplete", "stopped early; this is what was proved");
    return result;
}

void cli_level_enclosure(const cli_level_job *job, const char *name, const fmpq *lower,
                         const fmpq *upper)
{
    char low[CLI_BOUND_LENGTH], high[CLI_BOUND_LENGTH];
    if (job->report)
        json_object_set_new(job->report, name,
                            json_pack("{s:o, s:o}", "lower",
                                      cli_json_bound(job->args, lower, MPFR_RNDD), "upper",
                                      cli_json_bound(job->args, upper, MPFR_RNDU)));
    else if (upper && fmpq_equal(lower, upper))
        cli_print_rational(job->args, name, lower);
    else
        cli_print_line(job->args, name, "%s to %s", cli_bound_text(low, lower, MPFR_RNDD),
                       cli_bound_text(high, upper, MPFR_RNDU));
}

static int each_class(cli_level_job job, int (*analyse)(const cli_level_job *job))
{
    json_t *classes = job.report ? json_array() : NULL;
    json_object_set_new(job.report, "classes", classes);
    int status = CLI_DONE;
    for (slong k = 0; k < job.model->net.outputs && status != CLI_BAD; k++) {
        crease_scalar *margin;
        crease_scalar_margin(&margin, k, NULL);
        job.options.of = margin;
        job.class_number = k;
        job.report = classes ? json_pack("{s:I}", "class", (json_int_t)k) : NULL;
        int own = analyse(&job);
        json_object_set_new(job.report, "complete", json_boolean(own == CLI_DONE));
        json_array_append_new(classes, job.report);
        status = own == CLI_DONE ? status : own;
        crease_scalar_free(margin);
    }
    return status;
}

static int report_on(cli_level_job job, int (*analyse)(const cli_level_job *job))
{
    const cli_model *model = job.model;
    job.options.box = model->box;
    job.options.of = model->of;
    job.report = job.args->json ? json_object() : NULL;
    int status = !model->of && model->net.outputs > 1 ? each_class(job, analyse) : analyse(&job);
    json_object_set_new(job.report, "complete", json_boolean(status == CLI_DONE));
    if (status == CLI_BAD)
        json_decref(job.report);
    else if (job.report)
        cli_print_json(job.args, job.report, &model->net);
    else
        cli_print_notes(job.args, &model->net);
    return status;
}

int cli_run_level(const cli_args *args, int (*analyse)(const cli_level_job *job), void *context)
{
    cli_model model;
    bool started = false;
    cli_level_job job = {.args = args,
                         .model = &model,
                         .options.run = &args->run,
                         .class_number = -1,
                         .started = &started,
                         .context = context};
    if (cli_memory(&job.options.memory, args) != CLI_DONE)
        return CLI_BAD;
    int status = cli_model_load(&model, args, args->operands[0]);
    if (status == CLI_DONE)
        status = report_on(job, analyse);
    cli_model_clear(&model);
    return status;
}
