#include "cli/study.h"

#include <stdlib.h>
#include <string.h>

static char *cache_folder(const cli_args *args)
{
    const char *caches = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
    if (cli_value(args, "no-cache"))
        return NULL;
    if (cli_value(args, "cache"))
        return crease_format("%s", cli_value(args, "cache"));
    if (caches && *caches)
        return crease_format("%s/crease", caches);
    return home && *home ? crease_format("%s/.cache/crease", home) : NULL;
}

int cli_study_init(cli_study *study, const cli_args *args, bool diameters)
{
    *study =
        (cli_study){.args = args,
                    .options = {.diameter = diameters, .cache = &study->cache, .run = &args->run},
                    .cache_folder = cache_folder(args),
                    .left_out = json_array()};
    study->cache.folder = study->cache_folder;
    crease_measure_options *options = &study->options;
    if (cli_value(args, "cache") && cli_value(args, "no-cache"))
        return cli_fail("--cache and --no-cache exclude each other");
    if (cli_integer(&options->searches, args, "searches", 1, WORD_MAX) != CLI_DONE ||
        cli_seconds(&options->time_limit, args, "time-limit") != CLI_DONE)
        return CLI_BAD;
    /* To the library, a limit of 0 is none. */
    if (cli_value(args, "time-limit") && options->time_limit == 0)
        options->searches = 1;
    return CLI_DONE;
}

void cli_study_clear(cli_study *study)
{
    for (slong i = 0; i < study->count; i++)
        crease_measurement_clear(study->measurements + i);
    flint_free(study->measurements);
    flint_free(study->cache_folder);
    json_decref(study->left_out);
}

static int measure_model(cli_study *study, const cli_model *model, const char *path)
{
    crease_measurement *measurement = study->measurements + study->count;
    crease_measurement_init(measurement, path, &model->net);
    crease_error err;
    crease_status status = study->limit > 0 ? CREASE_OK
                                            : crease_measure(measurement, &model->net, model->box,
                                                             &study->options, &err);
    if (status != CREASE_OK) {
        crease_measurement_clear(measurement);
        return status == CREASE_ESTOPPED ? CLI_STOPPED : cli_fail("%s: %s", path, err.message);
    }
    study->count++;
    return study->extend ? study->extend(study, measurement, model) : CLI_DONE;
}

static int measure_file(cli_study *study, const char *path)
{
    if (crease_run_stopped(&study->args->run))
        return CLI_STOPPED;
    cli_model model;
    int status = cli_model_load(&model, study->args, path);
    if (status == CLI_DONE)
        status = measure_model(study, &model, path);
    cli_model_clear(&model);
    return status;
}

/* A network that is given twice makes a deviation look smaller than it is. */
static void warn_of_copies(const cli_study *study)
{
    json_t *names = json_object();
    for (slong i = 0; i < study->count; i++) {
        const crease_measurement *measurement = study->measurements + i;
        const char *first = json_string_value(json_object_get(names, measurement->fingerprint));
        if (first)
            cli_message("%s is the same network as %s; both are counted", measurement->name, first);
        else
            json_object_set_new(names, measurement->fingerprint,
                                crease_json_text(measurement->name));
    }
    json_decref(names);
}

int cli_study_run(cli_study *study, const char *const *paths, int count)
{
    study->measurements = crease_alloc(count, sizeof(crease_measurement));
    int gravest = CLI_DONE;
    for (int i = 0; i < count; i++) {
        slong before = study->count;
        int status = measure_file(study, paths[i]);
        gravest = FLINT_MAX(gravest, status);
        if (study->count == before)
            json_array_append_new(study->left_out, crease_json_text(paths[i]));
    }
    warn_of_copies(study);
    if (study->cache.failed)
        cli_message("results were not remembered: %s", study->cache.error.message);
    return gravest;
}

bool cli_option_among(const cli_option *option, const char *names)
{
    char word[64];
    snprintf(word, sizeof word, " %s ", option->name);
    return strstr(names, word) != NULL;
}
