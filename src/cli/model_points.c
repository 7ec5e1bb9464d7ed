/* Points from a file, carried into the coordinates that --from-layer and --slice leave. */
#include "cli/cli.h"

#include "network/restrict.h"

static slong file_inputs(const cli_model *model)
{
    return model->front.layers  ? model->front.dim
           : model->slice.count ? model->slice.dim
                                : model->net.dim;
}

static int read_points(crease_points *points, const cli_model *model, const cli_args *args,
                       const char *path, crease_points_options options)
{
    static const char *const answers[] = {"auto", "yes", "no", NULL};
    int header = CREASE_HEADER_AUTO;
    *points = (crease_points){0};
    if (cli_choice(&header, args, "header", answers) != CLI_DONE)
        return CLI_BAD;
    options.header = (crease_header)header;
    options.one_input = model->net.dim == 1;
    crease_error err;
    return cli_check(crease_points_load(points, path, &options, &err), &err);
}

static void replace_coordinates(crease_points *points, fmpq *coordinates, slong dim)
{
    crease_rationals_free(points->coordinates, points->count * points->dim);
    points->coordinates = coordinates;
    points->dim = dim;
}

static void send_through(crease_points *points, const crease_net *front)
{
    slong count = front->dim + front->neurons, width = crease_net_width(front, front->layers - 1);
    fmpq *signals = crease_rationals_new(count);
    fmpq *images = crease_rationals_new(points->count * width);
    for (slong k = 0; k < points->count; k++) {
        crease_net_eval(NULL, NULL, signals, front, points->coordinates + k * points->dim);
        for (slong j = 0; j < width; j++)
            fmpq_swap(images + k * width + j, signals + count - width + j);
    }
    crease_rationals_free(signals, count);
    replace_coordinates(points, images, width);
}

static int place_on_slice(crease_points *points, const crease_points *slice, const char *path)
{
    slong dim = slice->count - 1, k = 0;
    fmpq *placed = crease_rationals_new(points->count * dim);
    while (k < points->count &&
           crease_slice_coordinates(placed + k * dim, points->coordinates + k * points->dim,
                                    slice->coordinates, slice->count, slice->dim))
        k++;
    replace_coordinates(points, placed, dim);
    if (k < points->count)
        return cli_fail("%s: row %ld: the point does not lie on the slice; give points of the "
                        "slice, or its own %ld coordinates",
                        path, points->rows[k], dim);
    return CLI_DONE;
}

static int wrong_width(const crease_points *points, const cli_model *model, const char *path,
                       bool takes_label)
{
    slong inputs = file_inputs(model);
    bool hint = takes_label && !points->labels && points->dim == inputs + 1;
    return cli_fail("%s: row %ld has %ld column%s%s, but the network has %ld input%s%s", path,
                    points->rows[0], points->dim, points->dim == 1 ? "" : "s",
                    points->labels ? " besides the label" : "", inputs, inputs == 1 ? "" : "s",
                    hint ? "; if one holds labels, name it with --label" : "");
}

int cli_slice_points(cli_model *model, const cli_args *args, const char *path)
{
    crease_points points;
    crease_points_options options = {.label = "label", .label_optional = true};
    int status = read_points(&points, model, args, path, options);
    if (status == CLI_DONE && model->front.layers && points.dim == model->front.dim)
        send_through(&points, &model->front);
    if (status == CLI_DONE && points.dim != model->net.dim)
        status = wrong_width(&points, model, path, false);
    model->slice = points;
    return status;
}

int cli_model_points(crease_points *points, const cli_model *model, const cli_args *args,
                     const char *path)
{
    crease_points_options options = {.label = cli_value(args, "label")};
    if (read_points(points, model, args, path, options) != CLI_DONE)
        return CLI_BAD;
    if (model->slice.count && points->dim == model->net.dim)
        return CLI_DONE;
    if (points->dim != file_inputs(model))
        return wrong_width(points, model, path, true);
    if (model->front.layers)
        send_through(points, &model->front);
    return model->slice.count ? place_on_slice(points, &model->slice, path) : CLI_DONE;
}

int cli_start_point(fmpq **point, const cli_model *model, const cli_args *args)
{
    *point = NULL;
    if (!cli_value(args, "from"))
        return CLI_DONE;
    *point = crease_rationals_new(model->net.dim);
    if (cli_point(*point, model->net.dim, args, "from") != CLI_DONE)
        return CLI_BAD;
    if (model->box && !crease_box_contains(model->box, *point))
        return cli_fail("--from: the point is not inside the box, which is open");
    return CLI_DONE;
}
