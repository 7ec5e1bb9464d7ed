/* The report of `count`, which other commands repeat. */
#include "cli/cli.h"

json_t *cli_counts_json(const crease_counts *counts, const crease_net *net)
{
    json_t *histogram = json_object();
    for (slong k = 0; k < counts->degree_count; k++) {
        char degree[24];
        snprintf(degree, sizeof degree, "%ld", k);
        if (!fmpz_is_zero(counts->degrees + k))
            json_object_set_new(histogram, degree, crease_json_integer(counts->degrees + k));
    }
    fmpq_t average;
    fmpq_init(average);
    crease_counts_average_degree(average, counts);
    json_t *cells =
        counts->cell_count ? crease_json_integers(counts->cells, counts->cell_count) : NULL;
    json_t *report = json_pack(
        "{s:I, s:o, s:o, s:o, s:o*, s:o, s:o, s:b, s:b}", "input_dim", (json_int_t)net->dim,
        "hidden", crease_json_hidden(net), "regions", crease_json_integer(counts->regions),
        "bounded_regions", crease_json_integer(counts->bounded), "cells", cells, "degree_histogram",
        histogram, "average_degree", crease_json_rational(average), "generic", counts->generic,
        "complete", counts->complete);
    fmpq_clear(average);
    return report;
}

/* The inputs that the box leaves free, or 0 if it fixes none. */
static slong inputs_left(const cli_model *model)
{
    slong left = crease_box_free_inputs(model->box);
    return left > 0 && left < model->net.dim ? left : 0;
}

/* A single output is a logit. */
static slong class_count(const cli_model *model)
{
    return FLINT_MAX(model->net.outputs, 2);
}

json_t *cli_model_counts_json(const cli_args *args, const crease_counts *counts,
                              const cli_model *model)
{
    json_t *report = cli_counts_json(counts, &model->net);
    fmpq_t average;
    fmpq_init(average);
    crease_counts_average_degree(average, counts);
    json_object_set_new(report, "average_degree", cli_json_number(args, average));
    fmpq_clear(average);
    if (model->with_classes)
        json_object_set_new(report, "classes", json_integer(class_count(model)));
    if (inputs_left(model))
        json_object_set_new(report, "free_inputs", json_integer(inputs_left(model)));
    return report;
}

void cli_print_entries(const cli_args *args, const char *label, const fmpz *values, slong count)
{
    int column = fprintf(args->out, "%-16s", label);
    for (slong k = 0; k < count; k++) {
        if (fmpz_is_zero(values + k))
            continue;
        if (column + (int)fmpz_sizeinbase(values + k, 10) > 74)
            column = fprintf(args->out, "\n%16s", "") - 1;
        char *text = fmpz_get_str(NULL, 10, values + k);
        column += fprintf(args->out, " %ld:%s", k, text);
        flint_free(text);
    }
    fputc('\n', args->out);
}

void cli_print_counts(const cli_args *args, const crease_counts *counts, const cli_model *model)
{
    const crease_net *net = &model->net;
    fmpq_t average;
    fmpq_init(average);
    crease_counts_average_degree(average, counts);
    cli_print_shape(args, net);
    if (inputs_left(model))
        cli_print_line(args, "free inputs", "%ld", inputs_left(model));
    if (model->with_classes)
        cli_print_line(args, "classes", "%ld, whose boundaries cut too", class_count(model));
    if (!counts->complete)
        cli_print_line(args, "incomplete", "stopped early; this covers only the regions reached");
    cli_print_integer(args, "regions", counts->regions);
    cli_print_integer(args, "bounded", counts->bounded);
    if (counts->cell_count)
        cli_print_entries(args, "k-cells", counts->cells, counts->cell_count);
    cli_print_entries(args, "degrees", counts->degrees, counts->degree_count);
    cli_print_rational(args, "average degree", average);
    cli_print_line(args, "generic", !counts->generic ? "no" : counts->complete ? "yes" : "so far");
    cli_print_notes(args, net);
    fmpq_clear(average);
}
