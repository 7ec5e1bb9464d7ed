#include "cli/locate.h"

#include <stdlib.h>
#include <string.h>

#include "engine/counts.h"

static int by_text(const void *first, const void *second)
{
    return strverscmp(*(const char *const *)first, *(const char *const *)second);
}

static void group_by_label(cli_location *found)
{
    const crease_points *points = found->located.points;
    const char **names = crease_alloc(points->count, sizeof(char *));
    memcpy(names, points->labels, (size_t)points->count * sizeof(char *));
    qsort(names, (size_t)points->count, sizeof(char *), by_text);
    slong distinct = 0;
    for (slong k = 0; k < points->count; k++)
        if (distinct == 0 || strcmp(names[k], names[distinct - 1]) != 0)
            names[distinct++] = names[k];
    found->distinct_labels = distinct;
    found->label_count = distinct <= CLI_MAX_LABELS ? distinct : 0;
    found->labels = crease_alloc(found->label_count, sizeof(cli_group));
    bool *chosen = crease_alloc(points->count, sizeof(bool));
    for (slong g = 0; g < found->label_count; g++) {
        cli_group *group = found->labels + g;
        group->label = names[g];
        for (slong k = 0; k < points->count; k++) {
            chosen[k] = strcmp(points->labels[k], names[g]) == 0;
            group->points += chosen[k];
        }
        crease_counts_init(&group->counts);
        crease_located_counts(&group->counts, &found->located, chosen);
    }
    flint_free(chosen);
    flint_free(names);
}

static void subtract(crease_counts *rest, const crease_counts *all, const crease_counts *part)
{
    fmpz_t regions;
    fmpz_init(regions);
    for (slong k = 0; k < all->degree_count; k++) {
        fmpz_set(regions, all->degrees + k);
        if (k < part->degree_count)
            fmpz_sub(regions, regions, part->degrees + k);
        crease_counts_add_regions(rest, k, regions);
    }
    fmpz_sub(rest->bounded, all->bounded, part->bounded);
    fmpz_clear(regions);
}

static int compare(cli_location *found, const cli_args *args, const fmpq *from)
{
    crease_error err;
    int status =
        cli_check(crease_located_compare(&found->searched.counts, &found->with_data.counts,
                                         &found->located, from, found->limit, &args->run, &err),
                  &err);
    found->compared = status == CLI_DONE;
    subtract(&found->without_data.counts, &found->searched.counts, &found->with_data.counts);
    return status;
}

static void report(const cli_args *args, const cli_location *found)
{
    const char *path = cli_value(args, "output");
    cli_args summary = *args;
    if (path && crease_path_has_extension(path, ".csv")) {
        cli_location_csv(args, found);
        summary.out = stdout;
    }
    if (args->json)
        cli_location_json(&summary, found);
    else
        cli_location_text(&summary, found);
}

static int locate(const cli_args *args, const cli_model *model, const crease_points *points,
                  const fmpq *from, long limit)
{
    cli_location found = {.net = &model->net, .limit = limit, .data.points = points->count};
    cli_group *groups[] = {&found.data, &found.searched, &found.with_data, &found.without_data};
    for (int k = 0; k < 4; k++)
        crease_counts_init(&groups[k]->counts);
    crease_space *space = crease_space_new(&model->net, model->box);
    bool finished = crease_located_init(&found.located, space, points, &args->run) &&
                    crease_located_measure(&found.located, &args->run);
    int status = finished ? CLI_DONE : CLI_STOPPED;
    crease_located_counts(&found.data.counts, &found.located, NULL);
    if (points->labels)
        group_by_label(&found);
    if (status == CLI_DONE && cli_value(args, "against"))
        status = compare(&found, args, from);
    found.complete = status == CLI_DONE;
    if (status != CLI_BAD)
        report(args, &found);

    for (int k = 0; k < 4; k++)
        crease_counts_clear(&groups[k]->counts);
    for (slong g = 0; g < found.label_count; g++)
        crease_counts_clear(&found.labels[g].counts);
    flint_free(found.labels);
    crease_located_clear(&found.located);
    crease_space_free(space);
    return status;
}

static int run(const cli_args *args)
{
    const char *against = cli_value(args, "against");
    long limit = 0;
    if (against && strcmp(against, "all") != 0 &&
        cli_integer(&limit, args, "against", 1, CREASE_MAX_TABLE) != CLI_DONE)
        return CLI_BAD;
    if (cli_value(args, "from") && !limit)
        return cli_fail("--from says where a search starts, so it needs --against N");
    cli_model model;
    crease_points *points = NULL;
    fmpq *from = NULL;
    int status = cli_model_load(&model, args, args->operands[0]);
    if (status == CLI_DONE)
        status = cli_start_point(&from, &model, args);
    if (status == CLI_DONE)
        status = cli_model_points(&points, &model, args, args->operands[1]);
    if (status == CLI_DONE)
        status = locate(args, &model, points, from, limit);
    crease_rationals_free(from, model.net.dim);
    crease_points_free(points);
    cli_model_clear(&model);
    return status;
}

static const cli_option options[] = {
    CLI_POINT_OPTIONS,
    {"against", "all|N", "Compare with all regions, or with the N nearest to --from"},
    {"from", "X1,X2,...", "Where that search starts (default: the first point)"},
    {0}};

const cli_command cli_command_locate = {
    .name = "locate",
    .operands = "MODEL POINTS",
    .min_operands = 2,
    .max_operands = 2,
    .summary = "Find the region of each point, without enumerating",
    .description =
        "Gives the signs, the exact degree and the boundedness of the region that holds each "
        "point of a CSV or .npy file, and says which points lie on a crease. It summarises the "
        "distinct regions that hold points, for all points and for each label.\n\n"
        "With -o FILE.csv it writes a row for each point there, and still prints the summary.",
    .options = options,
    .common = CLI_MODEL | CLI_REPORT | CLI_STOPPABLE,
    .run = run};
