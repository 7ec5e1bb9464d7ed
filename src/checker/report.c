/* What a certificate proves, as text or as JSON. Nothing here needs escaping: numbers are printed
 * from their values, and a reason quotes nothing from the file. */
#include "checker.h"

/* Each cell of dimension d - 1 joins two regions, and no two join the same pair. */
static void print_average_degree(FILE *out, const struct checker *checker)
{
    const uintmax_t *regions = &checker->cells[checker->net.inputs], *facets = regions - 1;
    mpq_t degree;
    mpq_init(degree);
    mpz_import(mpq_numref(degree), 1, 1, sizeof *facets, 0, 0, facets);
    mpz_import(mpq_denref(degree), 1, 1, sizeof *regions, 0, 0, regions);
    mpq_canonicalize(degree);
    mpq_mul_2exp(degree, degree, 1);
    gmp_fprintf(out, "%Qd", degree);
    mpq_clear(degree);
}

static void print_domain(FILE *out, const struct checker *checker, const struct part *part)
{
    if (!part->bounds)
        fprintf(out, "domain: all of R^%zu", checker->net.inputs);
    else
        fprintf(out, "domain: the %s box ", checker->is_closed ? "closed" : "open");
    for (size_t b = 0; b < part->bound_count; b += 2)
        gmp_fprintf(out, "%s%Qd:%Qd", b > 0 ? "," : "", part->bounds[b], part->bounds[b + 1]);
    fputs("\n", out);
}

static void print_box_json(FILE *out, const struct part *part)
{
    fprintf(out, "\"box\": %s", part->bounds ? "[" : "null");
    for (size_t b = 0; b < part->bound_count; b += 2)
        gmp_fprintf(out, "[\"%Qd\", \"%Qd\"]%s", part->bounds[b], part->bounds[b + 1],
                    b + 2 < part->bound_count ? ", " : "]");
}

static void print_counts(FILE *out, const struct checker *checker)
{
    size_t inputs = checker->net.inputs;
    print_domain(out, checker, checker->parts);
    fprintf(out, "regions: %ju\n", checker->cells[inputs]);
    for (size_t k = inputs; k-- > checker->min_dim;)
        fprintf(out, "cells of dimension %zu: %ju\n", k, checker->cells[k]);
    if (checker->min_dim < inputs) {
        fputs("average degree: ", out);
        print_average_degree(out, checker);
        fputs("\n", out);
    }
}

static void print_counts_json(FILE *out, const struct checker *checker)
{
    size_t inputs = checker->net.inputs;
    print_box_json(out, checker->parts);
    fprintf(out, ", \"min_dim\": %zu, \"regions\": %ju, \"cells\": [", checker->min_dim,
            checker->cells[inputs]);
    for (size_t k = 0; k <= inputs; k++) {
        if (k < checker->min_dim)
            fputs("null, ", out);
        else
            fprintf(out, "%ju%s", checker->cells[k], k < inputs ? ", " : "]");
    }
    if (checker->min_dim < inputs) {
        fputs(", \"average_degree\": \"", out);
        print_average_degree(out, checker);
        fputs("\"}\n", out);
    } else {
        fputs(", \"average_degree\": null}\n", out);
    }
}

static void print_term(FILE *out, const struct network *net, const struct term *term, bool is_first)
{
    if (mpq_sgn(term->weight) < 0)
        fputs(is_first ? "-" : " - ", out);
    else if (!is_first)
        fputs(" + ", out);
    mpq_t size;
    mpq_init(size);
    mpq_abs(size, term->weight);
    if (term->signal == 0 || mpq_cmp_ui(size, 1, 1) != 0)
        gmp_fprintf(out, "%Qd%s", size, term->signal > 0 ? " " : "");
    mpq_clear(size);
    if (term->signal > net->inputs)
        fprintf(out, "Y_%zu", term->signal - 1 - net->inputs - net->neuron_count);
    else if (term->signal > 0)
        fprintf(out, "X_%zu", term->signal - 1);
}

/* The bias is a function's first term, and is printed last. */
static void print_condition(FILE *out, const struct network *net, const struct function *condition)
{
    size_t count = condition->end_term - condition->first_term, printed = 0;
    for (size_t t = 1; t <= count; t++) {
        const struct term *term = &net->terms[condition->first_term + t % count];
        if (mpq_sgn(term->weight) != 0)
            print_term(out, net, term, printed++ == 0);
    }
    fprintf(out, "%s %s 0", printed > 0 ? "" : "0", condition->is_strict ? ">" : ">=");
}

static void print_case(FILE *out, const struct network *net, struct span conditions,
                       const char *quote, const char *separator)
{
    for (size_t c = conditions.first; c < conditions.end; c++) {
        fprintf(out, "%s%s", c > conditions.first ? separator : "", quote);
        print_condition(out, net, &net->functions[c]);
        fputs(quote, out);
    }
}

static void print_property(FILE *out, const struct checker *checker)
{
    fprintf(out, "result: unsat\n%s", checker->part_count > 0 ? "" : "domain: empty\n");
    for (size_t p = 0; p < checker->part_count; p++) {
        const struct part *part = &checker->parts[p];
        print_domain(out, checker, part);
        for (size_t c = 0; c < part->case_count; c++) {
            fputs("  no input has: ", out);
            print_case(out, &checker->net, part->cases[c], "", " and ");
            fputs("\n", out);
        }
    }
}

static void print_property_json(FILE *out, const struct checker *checker)
{
    fputs("\"result\": \"unsat\", \"property\": [", out);
    for (size_t p = 0; p < checker->part_count; p++) {
        const struct part *part = &checker->parts[p];
        fputs(p > 0 ? ", {" : "{", out);
        print_box_json(out, part);
        for (size_t c = 0; c < part->case_count; c++) {
            fputs(c > 0 ? "], [" : ", \"cases\": [[", out);
            print_case(out, &checker->net, part->cases[c], "\"", ", ");
        }
        fputs("]]}", out);
    }
    fputs("]}\n", out);
}

void report_acceptance(FILE *out, const struct checker *checker)
{
    const struct network *net = &checker->net;
    bool json = checker->options.json;
    if (json)
        fprintf(out, "{\"accepted\": true, \"input_dim\": %zu, \"hidden\": [", net->inputs);
    else
        fprintf(out, "accepted\ninputs: %zu\nhidden: %s", net->inputs,
                net->layer_count > 0 ? "" : "none");
    for (size_t layer = 0; layer < net->layer_count; layer++)
        fprintf(out, "%s%zu", layer > 0 ? ", " : "", net->widths[layer]);
    fputs(json ? "], " : "\n", out);
    if (checker->is_closed)
        (json ? print_property_json : print_property)(out, checker);
    else
        (json ? print_counts_json : print_counts)(out, checker);
}

void report_rejection(FILE *out, const struct checker *checker)
{
    if (checker->options.json)
        fprintf(out,
                "{\"accepted\": false, \"regions\": null, \"cells\": null, "
                "\"average_degree\": null, \"line\": %ju, \"reason\": \"%s\"}\n",
                checker->in.at.line, checker->in.at.reason);
}
