#include "cli/level.h"

#include <math.h>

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

/* Rounded outward, to a double or to `digits` decimal digits. */
static double rounded(char text[32], int digits, const fmpq *value, mpfr_rnd_t direction)
{
    MPFR_DECL_INIT(number, 53);
    if (value)
        fmpq_get_mpfr(number, value, direction);
    else
        mpfr_set_inf(number, 1);
    mpfr_snprintf(text, 32, "%.*R*g", digits, direction, number);
    return mpfr_get_d(number, direction);
}

static json_t *bound_json(const cli_args *args, const fmpq *value, double near)
{
    if (cli_value(args, "float") && isfinite(near))
        return json_real(near);
    return value ? crease_json_rational(value) : json_string("inf");
}

void cli_level_enclosure(const cli_level_job *job, const char *name, const fmpq *lower,
                         const fmpq *upper)
{
    char low_text[32], high_text[32];
    const double low = rounded(low_text, 12, lower, MPFR_RNDD);
    const double high = rounded(high_text, 12, upper, MPFR_RNDU);
    if (job->report)
        json_object_set_new(job->report, name,
                            json_pack("{s:o, s:o}", "lower", bound_json(job->args, lower, low),
                                      "upper", bound_json(job->args, upper, high)));
    else if (upper && fmpq_equal(lower, upper))
        cli_print_rational(job->args, name, lower);
    else
        cli_print_line(job->args, name, "%s to %s", low_text, high_text);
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
