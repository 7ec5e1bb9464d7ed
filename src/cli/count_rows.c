/* `count` on several models or round several points: a row for each. */
#include "cli/count_command.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    const cli_count_job *job;
    json_t *rows;
    int status; /* the gravest so far */
} listing;

static json_t *make_row(const cli_args *args, const crease_counts *counts, const cli_model *model,
                        const char *path, slong k)
{
    bool several = crease_points_count(model->centres) > 1;
    const char *label = crease_points_label(model->centres, k);
    json_t *row = json_pack("{s:o, s:o*, s:o*}", "model", crease_json_text(path), "row",
                            several ? json_integer(crease_points_row(model->centres, k)) : NULL,
                            "label", several && label ? crease_json_text(label) : NULL);
    json_t *fields = cli_model_counts_json(args, counts, model);
    json_object_update(row, fields);
    json_decref(fields);
    json_object_set_new(row, "notes", crease_json_notes(&model->net));
    return row;
}

static void write_cell(crease_csv *csv, const char *name, const json_t *value)
{
    char *text =
        !value || json_is_string(value) ? NULL : json_dumps(value, JSON_ENCODE_ANY | JSON_COMPACT);
    bool users_text = strcmp(name, "model") == 0 || strcmp(name, "label") == 0;
    (users_text ? crease_csv_text : crease_csv_cell)(csv, text    ? text
                                                          : value ? json_string_value(value)
                                                                  : "");
    free(text);
}

/* The first row says which columns there are. */
static void write_csv(FILE *stream, const json_t *rows)
{
    static const char *const columns[] = {
        "model", "row",         "label",  "regions", "bounded_regions", "average_degree",
        "cells", "affine_maps", "pieces", "generic", "complete",        NULL};
    const json_t *first = json_array_get(rows, 0);
    const json_t *last = json_array_get(rows, json_array_size(rows) - 1);
    crease_csv csv = {.stream = stream};
    for (const char *const *name = columns; first == last && *name; name++)
        if (json_object_get(first, *name))
            crease_csv_cell(&csv, *name);
    if (first == last)
        crease_csv_end_row(&csv);
    for (const char *const *name = columns; *name; name++)
        if (json_object_get(first, *name))
            write_cell(&csv, *name, json_object_get(last, *name));
    crease_csv_end_row(&csv);
    fflush(stream);
}

static int list_count(listing *self, const cli_model *model, const char *path, slong k)
{
    const cli_args *args = self->job->args;
    crease_counts counts;
    crease_counts_init(&counts);
    int status = cli_count_model(&counts, self->job, model, path);
    cli_pieces pieces;
    status = cli_count_pieces(&pieces, self->job, model, path, status);
    if (status != CLI_BAD)
        json_array_append_new(self->rows,
                              cli_with_pieces(make_row(args, &counts, model, path, k), &pieces));
    if (status != CLI_BAD && !args->json)
        write_csv(args->out, self->rows);
    crease_counts_clear(&counts);
    return status;
}

static void list_model(listing *self, cli_model *model, const char *path)
{
    const cli_args *args = self->job->args;
    slong count = FLINT_MAX(crease_points_count(model->centres), 1);
    for (slong k = 0; k < count && self->status != CLI_STOPPED; k++) {
        int status = k > 0 ? cli_model_centre(model, args, k) : CLI_DONE;
        if (status == CLI_DONE)
            status =
                crease_run_stopped(&args->run) ? CLI_STOPPED : list_count(self, model, path, k);
        self->status = FLINT_MAX(self->status, status);
    }
    for (slong i = 0; !args->json && i < model->net.note_count; i++)
        if (model->net.notes[i].kind == CREASE_NOTE_ROUNDED)
            cli_message("%s: rounded: %s", path, model->net.notes[i].text);
}

int cli_count_rows(const cli_count_job *job, cli_model *first)
{
    const cli_args *args = job->args;
    if (job->options.checkpoint)
        return cli_fail("--checkpoint keeps one count; give one model and one point");
    listing self = {.job = job, .rows = json_array()};
    if (first)
        list_model(&self, first, args->operands[0]);
    for (int i = first != NULL; i < args->operand_count && self.status != CLI_STOPPED; i++) {
        cli_model model;
        if (cli_model_load(&model, args, args->operands[i]) == CLI_DONE)
            list_model(&self, &model, args->operands[i]);
        else
            self.status = CLI_BAD;
        cli_model_clear(&model);
    }
    bool any = json_array_size(self.rows) > 0;
    if (args->json && (any || self.status == CLI_STOPPED))
        cli_print_json(
            args, json_pack("{s:O, s:b}", "rows", self.rows, "complete", self.status == CLI_DONE),
            NULL);
    else if (self.status == CLI_STOPPED)
        cli_message("incomplete: stopped before every row was counted");
    json_decref(self.rows);
    /* One bad model does not cost the others' rows. */
    return any && args->report && cli_sink_commit(args->report) != CLI_DONE ? CLI_BAD : self.status;
}
