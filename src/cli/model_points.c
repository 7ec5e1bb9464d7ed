/* Points from a file or an option, in the coordinates that --from-layer and --slice leave. */
#include "cli/frame.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { ORIGINAL, FINAL, UNSAID };

/* Where labels are of no use, a column that is named "label" is left out without being asked. */
static int read_points(crease_points **points, const cli_args *args, const char *path,
                       crease_points_options options)
{
    static const char *const answers[] = {"auto", "yes", "no", NULL};
    int header = CREASE_HEADER_AUTO;
    *points = NULL;
    if (cli_choice(&header, args, "header", answers) != CLI_DONE)
        return CLI_BAD;
    options.header = (crease_header)header;
    if (options.label_optional && !options.label && !options.labels)
        options.label = "label";
    crease_error err;
    return cli_check(crease_points_read(points, path, &options, &err), &err);
}

int cli_slice_points(crease_points **points, slong dim, const cli_args *args)
{
    crease_points_options options = {.label_optional = true, .one_input = dim == 1};
    return read_points(points, args, cli_value(args, "slice"), options);
}

static crease_points_options data_options(const cli_model *model, const cli_args *args)
{
    return (crease_points_options){.label = cli_value(args, "label"),
                                   .labels = cli_value(args, "labels"),
                                   .coordinates = cli_value(args, "coordinates"),
                                   .array = cli_value(args, "array"),
                                   .one_input = model->net.dim == 1};
}

static int wrong_width(const crease_points *points, slong inputs, const char *path)
{
    slong dim = crease_points_dim(points);
    bool labelled = crease_points_label(points, 0) != NULL;
    char *hint = cli_spell_options("; if one holds labels, name it with `label`");
    bool hinted = !labelled && dim == inputs + 1 && !strchr(hint, '`');
    cli_message("%s: row %ld has %ld column%s%s, but the network has %ld input%s%s", path,
                crease_points_row(points, 0), dim, dim == 1 ? "" : "s",
                labelled ? " besides the label" : "", inputs, inputs == 1 ? "" : "s",
                hinted ? hint : "");
    flint_free(hint);
    return CLI_BAD;
}

/* Sets *original to whether the points have yet to be carried into the model's coordinates. */
static int choose_coordinates(bool *original, const crease_points *points, const cli_model *model,
                              const cli_args *args, const char *path)
{
    static const char *const names[] = {"original", "final", NULL};
    int which = UNSAID;
    if (cli_choice(&which, args, "points-in", names) != CLI_DONE)
        return CLI_BAD;
    slong dim = crease_points_dim(points), inputs = crease_model_original_dim(model->model);
    bool sliced = cli_value(args, "slice") != NULL;
    if (which == UNSAID && sliced && dim == model->net.dim && dim == inputs)
        cli_message("%s is read as original inputs; if it holds the slice's own coordinates, give "
                    "--points-in final",
                    path);
    else if (which == UNSAID && sliced && dim == model->net.dim)
        which = FINAL;
    slong wanted = which == FINAL ? model->net.dim : inputs;
    *original = which != FINAL && (sliced || cli_value(args, "from-layer"));
    return dim == wanted ? CLI_DONE : wrong_width(points, wanted, path);
}

/* Replaces *points by the same points in the model's coordinates, or by point `only` of them
 * unless that is negative. */
static int carry(crease_points **points, slong only, const cli_model *model, const cli_args *args,
                 const char *path)
{
    crease_points *given = *points;
    bool original = false;
    int status = choose_coordinates(&original, given, model, args, path);
    if (status != CLI_DONE || (!original && only < 0))
        return status;
    slong count = only < 0 ? crease_points_count(given) : 1, dim = model->net.dim;
    fmpq *images = crease_rationals_new(count * dim);
    crease_status (*place)(fmpq *, const crease_model *, const fmpq *, crease_error *) =
        cli_value(args, "project") ? crease_model_project : crease_model_carry;
    crease_error err;
    for (slong i = 0, k = FLINT_MAX(only, 0); i < count && status == CLI_DONE; i++, k++) {
        const fmpq *point = crease_points_at(given, k);
        for (slong j = 0; !original && j < dim; j++)
            fmpq_set(images + i * dim + j, point + j);
        if (original && place(images + i * dim, model->model, point, &err))
            status = cli_fail("%s: row %ld: %s; give points of the slice, or its own %ld "
                              "coordinates",
                              path, crease_points_row(given, k), err.message, dim);
    }
    *points = NULL;
    if (status == CLI_DONE)
        status = cli_check_file(only < 0 ? crease_points_moved(points, given, images, dim, &err)
                                         : crease_points_new(points, images, 1, dim, NULL, &err),
                                path, &err);
    crease_points_free(given);
    crease_rationals_free(images, count * dim);
    return status;
}

int cli_model_points(crease_points **points, const cli_model *model, const cli_args *args,
                     const char *path)
{
    int status = read_points(points, args, path, data_options(model, args));
    return status == CLI_DONE ? carry(points, -1, model, args, path) : status;
}

static int parse_coordinates(crease_points **points, slong dim, const char *text, const char *name)
{
    slong count = 1;
    for (const char *at = text; *at; at++)
        count += *at == ',';
    if (count != dim)
        return cli_fail("--%s: %ld coordinates for a network of %ld inputs", name, count, dim);
    fmpq *point = crease_rationals_new(dim);
    crease_error err;
    int status = CLI_DONE;
    for (slong j = 0; j < dim && status == CLI_DONE; j++) {
        size_t length = strcspn(text, ",");
        if (crease_number_parse(point + j, text, length, &err) != CREASE_OK)
            status = cli_fail("--%s: coordinate %ld: %s", name, j + 1, err.message);
        text += length + 1;
    }
    if (status == CLI_DONE)
        status = cli_check(crease_points_new(points, point, 1, dim, NULL, &err), &err);
    crease_rationals_free(point, dim);
    return status;
}

/* Numbers are never taken for a file's name; ./3 names that file. */
static bool names_file(const char *text, const char *path)
{
    bool numeric = strspn(text, "0123456789+-.,/eE ") == strlen(text);
    return numeric ? strncmp(text, "./", 2) == 0 || text[0] == '/'
                   : access(path, F_OK) == 0 || !strchr(text, ',');
}

/* Cuts ":ROW" off text, unless that is part of a file's name. Returns the row, or -1. */
static long take_row(char *text)
{
    char *colon = strrchr(text, ':');
    if (!colon || !colon[1] || colon[1 + strspn(colon + 1, "0123456789")] ||
        access(text, F_OK) == 0)
        return -1;
    *colon = 0;
    return strtol(colon + 1, NULL, 10);
}

static int read_named_points(crease_points **points, bool several, const cli_model *model,
                             const cli_args *args, const char *path, long row)
{
    crease_points_options options = data_options(model, args);
    options.label_optional = true;
    if (read_points(points, args, path, options) != CLI_DONE)
        return CLI_BAD;
    slong count = crease_points_count(*points), first = crease_points_row(*points, 0), k = 0;
    while (k < count && crease_points_row(*points, k) != row)
        k++;
    if (row >= 0 && k == count)
        return cli_fail(
            "%s: row %ld holds no point; the first is in row %ld and the last in row %ld", path,
            row, first, crease_points_row(*points, count - 1));
    if (row < 0 && count > 1 && !several)
        return cli_fail("%s holds %ld points; choose one by its row, as in %s:%ld", path, count,
                        path, first);
    return carry(points, row < 0 ? -1 : k, model, args, path);
}

int cli_given_points(crease_points **points, bool several, const cli_model *model,
                     const cli_args *args, const char *name)
{
    const char *text = cli_value(args, name);
    *points = NULL;
    if (!text)
        return cli_fail("%s needs --%s X1,X2,...", args->command->name, name);
    char *path = crease_format("%s", text);
    long row = take_row(path);
    int status = names_file(text, path) ? read_named_points(points, several, model, args, path, row)
                                        : parse_coordinates(points, model->net.dim, text, name);
    flint_free(path);
    return status;
}

int cli_point(fmpq *point, const cli_model *model, const cli_args *args, const char *name)
{
    crease_points *given = NULL;
    int status = cli_given_points(&given, false, model, args, name);
    for (slong j = 0; status == CLI_DONE && j < model->net.dim; j++)
        fmpq_set(point + j, crease_points_at(given, 0) + j);
    crease_points_free(given);
    return status;
}

int cli_start_point(fmpq **point, const cli_model *model, const cli_args *args)
{
    *point = NULL;
    if (!cli_value(args, "from"))
        return CLI_DONE;
    *point = crease_rationals_new(model->net.dim);
    if (cli_point(*point, model, args, "from") != CLI_DONE)
        return CLI_BAD;
    if (!crease_box_contains(model->box, *point))
        return cli_fail("--from: the point is not inside the box, which is open");
    return CLI_DONE;
}
