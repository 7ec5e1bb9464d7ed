#include "cli/shape_option.h"

#include <string.h>

#include <flint/ulong_extras.h>

/* The work grows with the square of the largest number's length, which these limits bound. */
enum { MAX_RANK = 4096, MAX_BITS = 200000 };

static int check_size(const crease_architecture *shape)
{
    slong rank = FLINT_MIN(shape->dim, shape->widths[0]), bits = 0;
    if (rank > MAX_RANK)
        return cli_fail("--inputs and the first width are both above the limit of %d", MAX_RANK);
    for (slong l = 0; l < shape->layers; l++)
        bits += FLINT_MIN(shape->widths[l], rank * n_sizeinbase((ulong)shape->widths[l], 2));
    if (bits > MAX_BITS)
        return cli_fail("the bounds for this shape may pass the limit of %d bits", MAX_BITS);
    return CLI_DONE;
}

static json_t *digits(const fmpz_t value)
{
    char *text = fmpz_get_str(NULL, 10, value);
    json_t *string = json_string(text);
    flint_free(text);
    return string;
}

/* Adds a figure to report, or prints it if report is NULL. */
static void add_figure(const cli_args *args, json_t *report, const char *field, const char *label,
                       const fmpz_t value)
{
    if (report) {
        json_object_set_new(report, field, digits(value));
        return;
    }
    char *text = fmpz_get_str(NULL, 10, value);
    if (strlen(text) > 15)
        cli_print_line(args, label, "%s (%zu digits)", text, strlen(text));
    else
        cli_print_line(args, label, "%s", text);
    flint_free(text);
}

static void add_shallow(const cli_args *args, json_t *report, slong dim, slong width)
{
    fmpq_t average;
    fmpz_t count;
    fmpq_init(average);
    fmpz_init(count);
    json_t *cells = json_array();
    for (slong k = 0; k <= dim; k++) {
        char label[32];
        snprintf(label, sizeof label, "%ld-cells", k);
        crease_shallow_cells(count, dim, width, k);
        if (report)
            json_array_append_new(cells, digits(count));
        else if (!fmpz_is_zero(count))
            add_figure(args, NULL, NULL, label, count);
    }
    crease_shallow_average_degree(average, dim, width);
    if (report) {
        json_object_set(report, "cells", cells);
        json_object_set_new(report, "average_degree", crease_json_rational(average));
    } else {
        cli_print_rational(args, "average degree", average);
    }
    json_decref(cells);
    fmpq_clear(average);
    fmpz_clear(count);
}

static void add_deep(const cli_args *args, json_t *report, const crease_architecture *shape,
                     fmpz_t value)
{
    crease_bound_serra_2018(value, shape);
    add_figure(args, report, "serra_2018", "upper bound 2018", value);
    crease_bound_montufar_2017(value, shape);
    add_figure(args, report, "montufar_2017", "upper bound 2017", value);
    if (crease_bound_montufar_2014(value, shape))
        add_figure(args, report, "montufar_2014", "lower bound 2014", value);
    else if (report)
        json_object_set_new(report, "montufar_2014", json_null());
    else
        cli_print_line(args, "lower bound 2014", "none: a layer is narrower than the input");
}

static void add_degree_bounds(const cli_args *args, json_t *report,
                              const crease_architecture *shape, fmpz_t by_depth)
{
    fmpq_t by_regions;
    fmpq_init(by_regions);
    crease_bound_degree_log(by_regions, shape);
    crease_bound_degree_depth(by_depth, FLINT_MIN(shape->dim, shape->widths[0]), shape->layers);
    if (report) {
        json_object_set_new(report, "degree_log", crease_json_rational(by_regions));
        json_object_set_new(report, "degree_depth", digits(by_depth));
    } else {
        char *decimal = crease_number_decimal(by_regions, 4);
        cli_print_line(args, "degree-log", "average degree at most %s", decimal);
        cli_print_line(args, "degree-depth", "average degree at most %ld, if generic",
                       fmpz_get_si(by_depth));
        flint_free(decimal);
    }
    fmpq_clear(by_regions);
}

static void report_bounds(const cli_args *args, const crease_architecture *shape, slong outputs)
{
    json_t *report = NULL;
    if (args->json) {
        report = json_pack("{s:I, s:[]}", "input_dim", (json_int_t)shape->dim, "hidden");
        for (slong l = 0; l < shape->layers; l++)
            json_array_append_new(json_object_get(report, "hidden"),
                                  json_integer(shape->widths[l]));
    }
    fmpz_t value;
    fmpz_init(value);
    crease_bound_serra_2018(value, shape);
    add_figure(args, report, "max_regions", shape->layers > 1 ? "regions at most" : "most regions",
               value);
    if (shape->layers == 1)
        add_shallow(args, report, shape->dim, shape->widths[0]);
    if (shape->layers > 1 || report)
        add_deep(args, report, shape, value);
    add_degree_bounds(args, report, shape, value);
    crease_bound_diameter(value, shape);
    add_figure(args, report, "max_diameter", "diameter at most", value);
    crease_parameter_count(value, shape, outputs);
    add_figure(args, report, "parameters", "parameters", value);
    fmpz_clear(value);
    if (report)
        cli_print_json(args, report, NULL);
}

static int run(const cli_args *args)
{
    cli_shapes shapes;
    long outputs = 1;
    int status = cli_read_shapes(&shapes, args, false);
    if (status == CLI_DONE)
        status = cli_integer(&outputs, args, "outputs", 0, CREASE_MAX_NEURONS);
    if (status == CLI_DONE)
        status = check_size(&shapes.most);
    if (status == CLI_DONE)
        report_bounds(args, &shapes.most, outputs);
    cli_shapes_clear(&shapes);
    return status;
}

static const cli_option options[] = {
    {"inputs", "D", "The number of inputs (required)"},
    {"hidden", "W,W,...", "The widths of the hidden layers (required)"},
    {"outputs", "K", "The number of outputs, for the parameter count (default 1)"},
    {0}};

const cli_command cli_command_bounds = {
    .name = "bounds",
    .operands = "",
    .summary = "Give closed-form bounds for a shape of network",
    .description =
        "For one ReLU layer: the most regions, and the cells and average degree that go with them. "
        "For several: the upper bounds on the regions by Serra et al. (2018) and Montufar (2017), "
        "and the number that the construction of Montufar et al. (2014) reaches. For both: the "
        "bounds on the graph's average degree and diameter, and the number of parameters.",
    .options = options,
    .common = CLI_REPORT,
    .run = run};
