#include "cli/findings.h"

#include <string.h>

enum { COLUMNS = 6 };

static json_t *cells_json(const fmpz *cells, slong dim)
{
    return cells ? crease_json_integers(cells, dim + 1) : json_null();
}

static json_t *step_json(const crease_peeling_step *step, const crease_net *net, slong dim)
{
    cli_place place = cli_place_of(net, step->neuron);
    return json_pack("{s:I, s:I, s:o, s:o, s:o, s:o, s:o}", "layer", (json_int_t)place.layer,
                     "neuron", (json_int_t)place.neuron, "cells", cells_json(step->cells, dim),
                     "on_neuron", cells_json(step->on_neuron, dim), "without",
                     cells_json(step->without, dim), "recurrence",
                     cli_standing_json(step->recurrence), "average_degree",
                     crease_json_rational(step->average_degree));
}

static json_t *classes_json(const crease_cell_classes *classes, const crease_net *net)
{
    json_t *list = classes ? json_array() : json_null();
    for (slong i = 0; classes && i < net->neurons; i++) {
        cli_place place = cli_place_of(net, i);
        json_array_append_new(list,
                              json_pack("{s:I, s:I, s:I, s:I, s:I, s:I}", "layer",
                                        (json_int_t)place.layer, "neuron", (json_int_t)place.neuron,
                                        "on_neuron", (json_int_t)classes[i].on_neuron, "untouched",
                                        (json_int_t)classes[i].untouched, "halves",
                                        (json_int_t)classes[i].halves, "unclassified",
                                        (json_int_t)classes[i].unclassified));
    }
    return list;
}

static void report_json(const cli_args *args, const crease_audit *audit, const cli_model *model,
                        crease_claim_set checked, bool complete)
{
    const crease_verification *found = crease_audit_verification(audit);
    const crease_net *net = &model->net;
    json_t *peeling = json_array(), *claims = json_object(), *details = json_object();
    for (slong i = 0; i < found->step_count; i++)
        json_array_append_new(peeling, step_json(found->steps + i, net, found->dim));
    for (crease_claim c = 0; c < CREASE_CLAIM_END; c++)
        if (checked & CREASE_CLAIM_BIT(c))
            json_object_set_new(c < CREASE_ASSUMPTIONS ? details : claims, crease_claim_name(c),
                                cli_finding_json(audit, c, net, model->box));
    cli_print_json(args,
                   json_pack("{s:I, s:o, s:o, s:o, s:o, s:o, s:o, s:b}", "input_dim",
                             (json_int_t)net->dim, "hidden", crease_json_hidden(net), "assumptions",
                             cli_assumptions_json(audit), "assumption_details", details, "peeling",
                             peeling, "classes", classes_json(found->classes, net), "claims",
                             claims, "complete", complete),
                   net);
}

/* N_from .. N_dim between spaces, or "?". */
static char *cells_text(const fmpz *cells, slong from, slong dim)
{
    char *text = crease_format("%s", cells ? "" : "?");
    for (slong k = from; cells && k <= dim; k++) {
        char *number = fmpz_get_str(NULL, 10, cells + k);
        char *longer = crease_format("%s%s%s", text, k > from ? " " : "", number);
        flint_free(number);
        flint_free(text);
        text = longer;
    }
    return text;
}

static void fill_row(char **row, const crease_peeling_step *step, const crease_net *net, slong from,
                     slong dim)
{
    cli_place place = cli_place_of(net, step->neuron);
    row[0] = crease_format("%ld.%ld", place.layer, place.neuron);
    row[1] = cells_text(step->cells, from, dim);
    row[2] = cells_text(step->on_neuron, from, dim);
    row[3] = cells_text(step->without, from, dim);
    row[4] = crease_format("%s", crease_standing_name(step->recurrence));
    row[5] = crease_number_decimal(step->average_degree, 4);
}

static void print_peeling(FILE *out, const crease_verification *found, const crease_net *net)
{
    static const char *const heads[COLUMNS] = {"neuron",     "cells",     "on the neuron",
                                               "without it", "lemma-3.3", "average degree"};
    slong rows = found->step_count + 1, dim = found->dim, from = FLINT_MAX(0, dim - net->neurons);
    char **table = crease_alloc(rows * COLUMNS, sizeof(char *));
    int widths[COLUMNS] = {0};
    for (int c = 0; c < COLUMNS; c++)
        table[c] = crease_format("%s", heads[c]);
    for (slong r = 1; r < rows; r++)
        fill_row(table + r * COLUMNS, found->steps + r - 1, net, from, dim);
    for (slong i = 0; i < rows * COLUMNS; i++)
        widths[i % COLUMNS] = FLINT_MAX(widths[i % COLUMNS], (int)strlen(table[i]));
    fprintf(out, "\nPeeling, with cells as N_%ld .. N_%ld\n", from, dim);
    for (slong i = 0; i < rows * COLUMNS; i++) {
        bool last = i % COLUMNS == COLUMNS - 1;
        fprintf(out, "%-*s%s", last ? 0 : widths[i % COLUMNS], table[i], last ? "\n" : "   ");
        flint_free(table[i]);
    }
    flint_free(table);
}

static void report_text(const cli_args *args, const crease_audit *audit, const cli_model *model,
                        crease_claim_set checked, bool complete)
{
    const crease_verification *found = crease_audit_verification(audit);
    cli_print_shape(args, &model->net);
    if (!complete)
        cli_print_line(args, "incomplete", "see what is undecided below");
    cli_print_notes(args, &model->net);
    fputs("\nAssumptions\n", args->out);
    for (crease_claim c = 0; c < CREASE_CLAIM_END; c++) {
        if (c == CREASE_ASSUMPTIONS && found->step_count > 0)
            print_peeling(args->out, found, &model->net);
        if (c == CREASE_ASSUMPTIONS && checked >> c)
            fputs("\nClaims\n", args->out);
        if (checked & CREASE_CLAIM_BIT(c))
            cli_print_finding(args, audit, c, &model->net, model->box);
    }
}

static crease_claim_set with_standing(const crease_audit *audit, crease_standing standing)
{
    crease_claim_set set = 0;
    for (crease_claim c = 0; c < CREASE_CLAIM_END; c++)
        if (CREASE_EVERY_CLAIM & CREASE_CLAIM_BIT(c) &&
            crease_audit_finding(audit, c)->standing == standing)
            set |= CREASE_CLAIM_BIT(c);
    return set;
}

static int verify(const cli_args *args, const cli_model *model,
                  const crease_verify_options *options, crease_claim_set required)
{
    crease_audit *found = crease_audit_new();
    crease_error err;
    int status = cli_check(crease_audit_run(found, &model->net, options, &err), &err);
    if (status == CLI_DONE && (!crease_audit_verification(found)->counted ||
                               required & with_standing(found, CREASE_UNDECIDED)))
        status = CLI_STOPPED;
    if (status != CLI_BAD) {
        (args->json ? report_json : report_text)(args, found, model, options->claims,
                                                 status == CLI_DONE);
        if (required & with_standing(found, CREASE_FAILS))
            status = CLI_REFUTED;
    }
    crease_audit_free(found);
    return status;
}

static int run(const cli_args *args)
{
    crease_claim_set required = 0;
    crease_verify_options options = {.claims = CREASE_EVERY_CLAIM, .run = &args->run};
    if (cli_claims(&required, args, "require") != CLI_DONE ||
        cli_claims(&options.claims, args, "only") != CLI_DONE ||
        cli_integer(&options.budget, args, "budget", 1, CREASE_MAX_BUDGET) != CLI_DONE)
        return CLI_BAD;
    options.claims |= required | (CREASE_CLAIM_BIT(CREASE_ASSUMPTIONS) - 1);
    cli_model model;
    int status = cli_model_load(&model, args, args->operands[0]);
    options.box = model.box;
    if (status == CLI_DONE)
        status = verify(args, &model, &options, required);
    cli_model_clear(&model);
    return status;
}

static const cli_option options[] = {
    {"require", "ID,...", "End with status 1 if one of these claims or assumptions fails"},
    {"only", "ID,...", "Check only these claims, beside the assumptions and those required"},
    {"budget", "N", "Limit each costly check to work worth N cells (default 1e6)"},
    {0}};

const cli_command cli_command_verify = {
    .name = "verify",
    .operands = "MODEL",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "Check the assumptions and theorems of Gaines and Bi on a network",
    .description =
        "Decides the assumptions injective, generic, general_position and supertransversal, peels "
        "the neurons off one by one, and evaluates lemma-3.2, lemma-3.3, theorem-3.1, theorem-3.4, "
        "theorem-3.5, theorem-3.6, theorem-3.7, theorem-3.8-upper, theorem-3.8-lower, one-flip, "
        "euler, zaslavsky, degree-log and degree-depth. A failure comes with a witness; neuron 2.3 "
        "is the third of layer 2. "
        "A check that is over budget is reported as undecided, which gives status 3 if it was "
        "required.",
    .options = options,
    .common = CLI_MODEL | CLI_REPORT | CLI_STOPPABLE,
    .run = run};
