#include "cli/plot.h"

static int read_appearance(crease_picture *picture, const cli_args *args)
{
    static const char *const fills[] = {"degree", "class", "slope", "none", NULL};
    int fill = CREASE_FILL_DEGREE;
    if (cli_value(args, "colour") && cli_value(args, "color"))
        return cli_fail("--colour is given twice");
    int status = cli_choice(&fill, args, cli_value(args, "color") ? "color" : "colour", fills);
    bool slice = cli_value(args, "slice") != NULL, features = cli_value(args, "from-layer") != NULL;
    *picture = (crease_picture){.input_names = {slice      ? "Towards point 2"
                                                : features ? "Feature 1"
                                                           : "Input 1",
                                                slice      ? "Towards point 3"
                                                : features ? "Feature 2"
                                                           : "Input 2"},
                                .fill = (crease_fill)fill,
                                .boundary = cli_value(args, "boundary") != NULL,
                                .graph = cli_value(args, "graph") != NULL};
    return status;
}

static int check_inputs(const crease_picture *picture, const cli_args *args, slong dim)
{
    const char *path = args->operands[1];
    if (dim > 2)
        return cli_fail("%s: %ld inputs cannot be drawn; give --slice with three points for the "
                        "plane through them, or two for the line",
                        path, dim);
    if (dim == 1 && (picture->fill != CREASE_FILL_DEGREE || picture->boundary || picture->graph))
        return cli_fail("%s: --colour, --boundary and --graph need two inputs, and there is one",
                        path);
    return CLI_DONE;
}

/* A slice's own points are at 0 and 1 on its axes. */
static void choose_box(crease_box *box, const cli_args *args, const crease_picture *picture)
{
    if (cli_value(args, "slice"))
        crease_box_parse(box, "-0.5:1.5", NULL);
    else if (picture->points)
        crease_box_around_points(box, picture->points);
    else
        crease_box_around_creases(box, picture->net, &args->run);
}

static void report_hidden_points(const crease_picture *picture)
{
    const crease_points *points = picture->points;
    slong outside = 0;
    for (slong i = 0; points && i < points->count; i++)
        outside += !crease_box_contains(picture->box, points->coordinates + i * points->dim);
    if (outside > 0)
        cli_message("%ld of the %ld points lie outside the box, and are not drawn", outside,
                    points->count);
}

static int draw(crease_figure *figure, json_t *report, crease_picture picture, const cli_args *args)
{
    crease_plane plane;
    crease_error err;
    bool classes = picture.fill == CREASE_FILL_CLASS || picture.boundary;
    int status = cli_check(
        crease_plane_init(&plane, picture.net, picture.box, classes, &args->run, &err), &err);
    picture.plane = &plane;
    if (status == CLI_DONE) {
        (picture.net->dim == 1 ? crease_plot_function : crease_plot_regions)(figure, &picture);
        report_hidden_points(&picture);
        json_object_set_new(report, "regions", json_integer(plane.regions.count));
        json_object_set_new(report, "box", crease_box_json(picture.box));
        json_object_set_new(report, "notes", crease_json_notes(picture.net));
    }
    crease_plane_clear(&plane);
    return status;
}

int cli_plot_regions(crease_figure *figure, json_t *report, const cli_args *args)
{
    crease_picture picture;
    if (read_appearance(&picture, args) != CLI_DONE)
        return CLI_BAD;
    cli_model model;
    crease_points *points = NULL;
    int status = cli_model_load(&model, args, args->operands[1]);
    if (status == CLI_DONE)
        status = check_inputs(&picture, args, model.net.dim);
    if (status == CLI_DONE && cli_value(args, "points")) {
        status = cli_model_points(&points, &model, args, cli_value(args, "points"));
        picture.points = points;
    }
    if (status == CLI_DONE) {
        crease_box usual;
        crease_box_init(&usual, model.net.dim);
        picture.net = &model.net;
        picture.box = model.box ? model.box : &usual;
        if (!model.box)
            choose_box(&usual, args, &picture);
        status = draw(figure, report, picture, args);
        crease_box_clear(&usual);
    }
    crease_points_free(points);
    cli_model_clear(&model);
    return status;
}
