#include "cli/findings.h"

enum { NAME_WIDTH = 18, SHOWN_NEURONS = 16, MAX_CONDITIONS = CREASE_ASSUMPTIONS + 2 };

int cli_claims(crease_claim_set *set, const cli_args *args, const char *name)
{
    const char *text = cli_value(args, name);
    crease_error err;
    if (text && crease_claims_parse(set, text, &err) != CREASE_OK)
        return cli_fail("--%s: %s", name, err.message);
    if ((*set & CREASE_VERIFIED_CLAIMS) == CREASE_VERIFIED_CLAIMS)
        *set = CREASE_EVERY_CLAIM;
    return CLI_DONE;
}

cli_place cli_place_of(const crease_net *net, slong neuron)
{
    slong layer = neuron < net->neurons ? crease_net_layer_of(net, neuron) : net->layers;
    return (cli_place){layer + 1, neuron - net->first[layer] + 1};
}

/* The paper's conditions that have this standing: its four assumptions, and its setting. */
static int conditions(const char *names[MAX_CONDITIONS], crease_standing standing,
                      const crease_audit *audit, const crease_net *net, const crease_box *box)
{
    int count = 0;
    for (int a = 0; a < CREASE_ASSUMPTIONS; a++)
        if (crease_audit_finding(audit, (crease_claim)a)->standing == standing)
            names[count++] = crease_claim_name((crease_claim)a);
    if (standing == CREASE_FAILS && box)
        names[count++] = "whole_space";
    if (standing == CREASE_FAILS && !crease_net_is_plain(net))
        names[count++] = "plain_relu";
    return count;
}

json_t *cli_standing_json(crease_standing standing)
{
    return standing == CREASE_UNDECIDED ? json_null() : json_boolean(standing != CREASE_FAILS);
}

json_t *cli_assumptions_json(const crease_audit *audit)
{
    json_t *assumptions = json_object();
    for (int a = 0; a < CREASE_ASSUMPTIONS; a++)
        json_object_set_new(
            assumptions, crease_claim_name((crease_claim)a),
            cli_standing_json(crease_audit_finding(audit, (crease_claim)a)->standing));
    return assumptions;
}

static json_t *witness_json(const crease_finding *finding, const crease_net *net)
{
    json_t *neurons = json_array(), *cells = json_array();
    for (slong i = 0; i < finding->neuron_count; i++) {
        cli_place place = cli_place_of(net, finding->neurons[i]);
        json_array_append_new(neurons, json_pack("{s:I, s:I}", "layer", (json_int_t)place.layer,
                                                 "neuron", (json_int_t)place.neuron));
    }
    for (const crease_witness *cell = finding->cells; cell < finding->cells + finding->cell_count;
         cell++)
        json_array_append_new(cells, json_pack("{s:s, s:o}", "signs", cell->signs, "point",
                                               crease_json_rationals(cell->point, cell->dim)));
    return json_pack("{s:o, s:o}", "neurons", neurons, "cells", cells);
}

json_t *cli_finding_json(const crease_audit *audit, crease_claim claim, const crease_net *net,
                         const crease_box *box)
{
    const crease_finding *finding = crease_audit_finding(audit, claim);
    json_t *entry = json_pack("{s:s, s:s}", "status", crease_standing_name(finding->standing),
                              "detail", finding->detail);
    if (finding->neuron_count > 0 || finding->cell_count > 0)
        json_object_set_new(entry, "witness", witness_json(finding, net));
    if (finding->standing == CREASE_FAILS && claim >= CREASE_ASSUMPTIONS) {
        const char *names[MAX_CONDITIONS];
        json_t *unmet = json_array();
        for (int i = 0, count = conditions(names, CREASE_FAILS, audit, net, box); i < count; i++)
            json_array_append_new(unmet, json_string(names[i]));
        json_object_set_new(entry, "unmet", unmet);
    }
    return entry;
}

static void print_failure(FILE *out, const crease_audit *audit, const crease_net *net,
                          const crease_box *box)
{
    const char *names[MAX_CONDITIONS];
    int count = conditions(names, CREASE_FAILS, audit, net, box);
    if (count > 0) {
        fprintf(out, "fails, and %s not hold:",
                count == 1 ? "this assumption does" : "these assumptions do");
    } else {
        count = conditions(names, CREASE_UNDECIDED, audit, net, box);
        fputs(count > 0 ? "fails, with assumptions undecided:"
                        : "fails although the assumptions hold",
              out);
    }
    for (int i = 0; i < count; i++)
        fprintf(out, "%s %s", i ? "," : "", names[i]);
    fprintf(out, "\n%*s", NAME_WIDTH, "");
}

static void print_witness(FILE *out, const crease_finding *finding, const crease_net *net)
{
    for (slong i = 0; i < FLINT_MIN(finding->neuron_count, SHOWN_NEURONS); i++) {
        cli_place place = cli_place_of(net, finding->neurons[i]);
        if (i == 0)
            fprintf(out, "%*sneuron%s", NAME_WIDTH, "", finding->neuron_count > 1 ? "s" : "");
        fprintf(out, " %ld.%ld", place.layer, place.neuron);
    }
    if (finding->neuron_count > SHOWN_NEURONS)
        fprintf(out, " and %ld more", finding->neuron_count - SHOWN_NEURONS);
    if (finding->neuron_count > 0)
        fputc('\n', out);
    for (const crease_witness *cell = finding->cells; cell < finding->cells + finding->cell_count;
         cell++) {
        fprintf(out, "%*scell %s at ", NAME_WIDTH, "", cell->signs);
        for (slong j = 0; j < cell->dim; j++) {
            fmpq_fprint(out, cell->point + j);
            fputc(j + 1 < cell->dim ? ',' : '\n', out);
        }
    }
}

void cli_print_finding(const cli_args *args, const crease_audit *audit, crease_claim claim,
                       const crease_net *net, const crease_box *box)
{
    const crease_finding *finding = crease_audit_finding(audit, claim);
    fprintf(args->out, "%-*s", NAME_WIDTH, crease_claim_name(claim));
    if (finding->standing == CREASE_FAILS && claim >= CREASE_ASSUMPTIONS)
        print_failure(args->out, audit, net, box);
    else
        fprintf(args->out, "%s: ", crease_standing_name(finding->standing));
    fprintf(args->out, "%s\n", finding->detail);
    print_witness(args->out, finding, net);
}
