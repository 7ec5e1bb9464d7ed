#include "cli/study.h"

#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static char *cache_folder(const cli_args *args)
{
    const char *given = cli_value(args, "cache");
    return cli_value(args, "no-cache") ? NULL
           : given                     ? crease_format("%s", given)
                                       : crease_usual_cache();
}

/* The checker beside the commands, or NULL. */
static char *checker_beside(void)
{
    char *self = realpath(cli_host_file(), NULL);
    char *beside = self ? crease_format("%s/crease-check", dirname(self)) : NULL;
    free(self);
    if (beside && access(beside, X_OK) == 0)
        return beside;
    flint_free(beside);
    return NULL;
}

static void warn(void *context, const char *message)
{
    (void)context;
    cli_message("%s", message);
}

int cli_study_init(cli_study *study, const cli_args *args, crease_study_options options)
{
    *study = (cli_study){.args = args, .cache = cache_folder(args), .checker = checker_beside()};
    options.cache = study->cache;
    options.certify = cli_value(args, "certify");
    options.checker = study->checker;
    options.run = &args->run;
    options.warn = warn;
    if (cli_value(args, "cache") && cli_value(args, "no-cache"))
        return cli_fail("--cache and --no-cache exclude each other");
    if (cli_integer(&options.searches, args, "searches", 1, WORD_MAX) != CLI_DONE ||
        cli_integer(&options.limit, args, "limit", 1, WORD_MAX) != CLI_DONE ||
        cli_seconds(&options.time_limit, args, "time-limit") != CLI_DONE)
        return CLI_BAD;
    /* To the library, a limit of 0 is none. */
    if (cli_value(args, "time-limit") && options.time_limit == 0)
        options.searches = 1;
    crease_error err;
    return cli_check(crease_study_new(&study->study, &options, &err), &err);
}

void cli_study_clear(cli_study *study)
{
    crease_study_free(study->study);
    flint_free(study->cache);
    flint_free(study->checker);
}

static int measure_file(cli_study *study, const char *path)
{
    const cli_args *args = study->args;
    if (crease_run_stopped(&args->run)) {
        crease_study_leave_out(study->study, path);
        return CLI_STOPPED;
    }
    cli_model model;
    crease_points *points = NULL;
    crease_error err;
    int status = cli_model_load(&model, args, path);
    if (status == CLI_DONE && cli_value(args, "points"))
        status = cli_model_points(&points, &model, args, cli_value(args, "points"));
    crease_subject subject = {path, &model.net, model.box, points, model.by_class};
    if (status == CLI_DONE)
        status = cli_check_file(crease_study_add(study->study, &subject, &err), path, &err);
    else
        crease_study_leave_out(study->study, path);
    crease_points_free(points);
    cli_model_clear(&model);
    return status;
}

int cli_study_run(cli_study *study, const char *const *paths, int count)
{
    int gravest = CLI_DONE;
    for (int i = 0; i < count; i++) {
        int status = measure_file(study, paths[i]);
        gravest = FLINT_MAX(gravest, status);
    }
    return gravest == CLI_DONE && crease_study_refuted(study->study) ? CLI_REFUTED : gravest;
}

bool cli_option_among(const cli_option *option, const char *names)
{
    char word[64];
    snprintf(word, sizeof word, " %s ", option->name);
    return strstr(names, word) != NULL;
}
