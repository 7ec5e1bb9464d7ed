/* A certificate that no input has a property.
 *
 * Each case of the property is one part. Its and/or is multiplied out into the part's cases, whose
 * conditions become one more layer of the network. */
#include <crease/certify.h>

#include <string.h>

#include "analysis/certify/tree.h"
#include "base/fail.h"
#include "base/memory.h"
#include "formats/certificate.h"
#include "network/domain.h"

enum { MAX_CONDITIONS_IN_CASE = 4096, MAX_CONDITIONS = 1 << 16 };

/* An or of ands. Case c has the comparisons first[c] .. first[c + 1] - 1. */
typedef struct {
    const crease_condition **comparisons;
    slong *first;
    slong cases, count, case_capacity, capacity;
    bool is_too_large;
} disjunction;

static void end_case(disjunction *self)
{
    self->first = crease_reserve(self->first, &self->case_capacity, self->cases + 2, sizeof(slong));
    self->first[0] = 0;
    self->first[++self->cases] = self->count;
    self->is_too_large |= self->count > MAX_CONDITIONS || self->cases > MAX_CONDITIONS ||
                          self->count - self->first[self->cases - 1] > MAX_CONDITIONS_IN_CASE;
}

static void add_comparison(disjunction *self, const crease_condition *comparison)
{
    self->comparisons =
        crease_reserve(self->comparisons, &self->capacity, self->count + 1, sizeof(void *));
    self->comparisons[self->count++] = comparison;
}

static void add_comparisons(disjunction *self, const disjunction *from, slong number)
{
    for (slong i = from->first[number]; i < from->first[number + 1]; i++)
        add_comparison(self, from->comparisons[i]);
}

static void disjunction_clear(disjunction *self)
{
    flint_free((void *)self->comparisons);
    flint_free(self->first);
}

static void conjoin(disjunction *self, const disjunction *other)
{
    disjunction product = {.is_too_large = self->is_too_large || other->is_too_large};
    for (slong k = 0; k < self->cases * other->cases && !product.is_too_large; k++) {
        add_comparisons(&product, self, k / other->cases);
        add_comparisons(&product, other, k % other->cases);
        end_case(&product);
    }
    disjunction_clear(self);
    *self = product;
}

static void disjoin(disjunction *self, const disjunction *other)
{
    self->is_too_large |= other->is_too_large;
    for (slong c = 0; c < other->cases && !self->is_too_large; c++) {
        add_comparisons(self, other, c);
        end_case(self);
    }
}

static disjunction multiply_out(const crease_condition *condition)
{
    const crease_condition_kind kind = crease_condition_kind_of(condition);
    disjunction result = {0};
    if (crease_condition_form(condition))
        add_comparison(&result, condition);
    if (kind != CREASE_ANY_OF)
        end_case(&result);
    for (slong k = 0; k < crease_condition_parts(condition) && !result.is_too_large; k++) {
        disjunction part = multiply_out(crease_condition_part(condition, k));
        (kind == CREASE_ALL_OF ? conjoin : disjoin)(&result, &part);
        disjunction_clear(&part);
    }
    return result;
}

static bool is_strict(const crease_condition *comparison)
{
    return crease_condition_kind_of(comparison) == CREASE_ABOVE_ZERO;
}

static crease_status check_part(const disjunction *part, const crease_box *box, crease_error *err)
{
    if (part->is_too_large)
        return crease_fail(err, CREASE_ELIMIT,
                           "multiplied out into an or of ands, the property has more than %d "
                           "conditions on one box, or more than %d in one and",
                           MAX_CONDITIONS, MAX_CONDITIONS_IN_CASE);
    for (slong c = 0; c < part->cases; c++)
        if (part->first[c] == part->first[c + 1])
            return crease_case_holds(err);
    crease_status status = crease_certificate_fits_box(box, err);
    for (slong i = 0; i < part->count && status == CREASE_OK; i++)
        status = crease_certificate_fits_form(crease_condition_form(part->comparisons[i]), err);
    return status;
}

static void write_part(FILE *stream, const disjunction *part, const crease_net *net,
                       const crease_box *box)
{
    crease_write_certificate_domain(stream, box);
    for (slong c = 0; c < part->cases; c++) {
        fprintf(stream, "case %ld\n", part->first[c + 1] - part->first[c]);
        for (slong i = part->first[c]; i < part->first[c + 1]; i++) {
            const crease_form *form = crease_condition_form(part->comparisons[i]);
            fputs(is_strict(part->comparisons[i]) ? "> " : ">= ", stream);
            fmpq_fprint(stream, form->bias);
            for (slong k = 0; k < form->length; k++) {
                const slong signal = form->signal[k];
                fprintf(stream, " %ld:", signal < net->dim ? signal : signal + net->neurons);
                fmpq_fprint(stream, form->weight + k);
            }
            fputc('\n', stream);
        }
    }
}

/* Sets result to net's neurons, and a last layer of the part's conditions. */
static crease_status add_conditions(crease_net *result, const crease_net *net,
                                    const disjunction *part, crease_error *err)
{
    crease_form *values = crease_forms_new(net->dim + net->outputs);
    crease_form *layer = crease_forms_new(part->count);
    fmpq_t one;
    fmpq_init(one);
    fmpq_one(one);
    for (slong j = 0; j < net->dim; j++)
        crease_form_push(values + j, j, one);
    for (slong k = 0; k < net->outputs; k++)
        crease_form_set(values + net->dim + k, net->out + k);
    for (slong i = 0; i < part->count; i++)
        crease_form_substitute(layer + i, crease_condition_form(part->comparisons[i]), values);
    crease_net_prefix(result, net, net->neurons);
    crease_status status = crease_net_add_layer(result, layer, NULL, part->count, NULL, err);
    fmpq_clear(one);
    crease_forms_free(layer, part->count);
    crease_forms_free(values, net->dim + net->outputs);
    return status;
}

/* With every input fixed, each form is a multiple of row 0, and the tree is one path. */
static crease_status write_point(FILE *stream, const crease_tree_goal *goal, crease_error *err)
{
    const slong row_zero = 0;
    int8_t *signs = crease_alloc(goal->net->neurons, 1);
    crease_net_eval(NULL, signs, NULL, goal->net, goal->box->low);
    crease_steps steps = {.goal = goal};
    for (slong i = 0; i < goal->first[0]; i++)
        crease_steps_keep(&steps, i, signs[i], &row_zero, 1);
    crease_steps_start_leaf(&steps);
    crease_status status = CREASE_OK;
    for (slong c = 0; c < goal->cases && status == CREASE_OK; c++) {
        slong i = goal->first[c];
        while (i < goal->first[c + 1] && signs[i] >= goal->is_strict[i - goal->first[0]])
            i++;
        const slong row = 1 + i - goal->first[c];
        if (i == goal->first[c + 1])
            status = crease_case_holds(err);
        else if (signs[i] < 0)
            crease_steps_refute(&steps, c, 0, &row, 1);
        else
            crease_steps_refute(&steps, c, row, NULL, 0);
    }
    crease_steps_end_leaf(&steps);
    fwrite(steps.text, 1, (size_t)steps.length, stream);
    flint_free(steps.text);
    flint_free(signs);
    return status;
}

static crease_status write_goal(FILE *stream, crease_tree_goal goal, const crease_run *run,
                                crease_error *err)
{
    if (goal.box && crease_box_free_inputs(goal.box) == 0)
        return write_point(stream, &goal, err);
    crease_domain domain;
    crease_status status = crease_domain_init(&domain, goal.net, goal.box, err);
    goal.net = domain.net;
    goal.box = domain.box;
    goal.min_dim = domain.net->dim;
    fmpz *leaves = crease_integers_new(goal.min_dim + 1);
    if (status == CREASE_OK)
        status = crease_write_tree(leaves, stream, &goal, 0, run, err);
    crease_integers_free(leaves, goal.min_dim + 1);
    crease_domain_clear(&domain);
    return status;
}

static crease_status refute_part(FILE *stream, const disjunction *part, const crease_net *net,
                                 const crease_box *box, const crease_run *run, crease_error *err)
{
    slong *first = crease_alloc(part->cases + 1, sizeof(slong));
    slong *case_of = crease_alloc(part->count, sizeof(slong));
    bool *strict = crease_alloc(part->count, sizeof(bool));
    for (slong c = 0; c <= part->cases; c++) {
        first[c] = net->neurons + part->first[c];
        for (slong i = part->first[c]; c < part->cases && i < part->first[c + 1]; i++) {
            case_of[i] = c;
            strict[i] = is_strict(part->comparisons[i]);
        }
    }
    crease_net judged;
    crease_net_init(&judged, 0);
    crease_status status = add_conditions(&judged, net, part, err);
    const crease_tree_goal goal = {&judged, box, 0, part->cases, first, case_of, strict};
    if (status == CREASE_OK)
        status = write_goal(stream, goal, run, err);
    crease_net_clear(&judged);
    flint_free(first);
    flint_free(case_of);
    flint_free(strict);
    return status;
}

typedef enum { CHECKING, STATING, PROVING } pass;

/* A part whose condition is false has no cases, and is left out. */
static crease_status pass_over_parts(pass stage, FILE *stream, const crease_net *net,
                                     const crease_property *property, const crease_run *run,
                                     crease_error *err)
{
    crease_status status = CREASE_OK;
    for (slong p = 0; p < crease_property_cases(property) && status == CREASE_OK; p++) {
        const crease_box *box = crease_property_box(property, p);
        disjunction part = multiply_out(crease_property_condition(property, p));
        if (crease_run_stopped(run))
            status =
                crease_fail(err, CREASE_ESTOPPED, "stopped before the certificate was complete");
        else if (stage == CHECKING)
            status = check_part(&part, box, err);
        else if (stage == STATING && part.cases > 0)
            write_part(stream, &part, net, box);
        else if (part.cases > 0)
            status = refute_part(stream, &part, net, box, run, err);
        disjunction_clear(&part);
    }
    return status;
}

crease_status crease_certify_property(FILE *stream, const crease_net *net,
                                      const crease_property *property, const crease_run *run,
                                      crease_error *err)
{
    CREASE_REQUIRE(stream && net && property, err);
    if (crease_property_inputs(property) != net->dim ||
        crease_property_outputs(property) != net->outputs)
        return crease_fail(err, CREASE_ESHAPE, "the property is for a network of another shape");
    crease_status status = crease_certificate_fits(net, CERTIFICATE_OF_PROPERTY, err);
    if (status == CREASE_OK)
        status = pass_over_parts(CHECKING, stream, net, property, run, err);
    if (status != CREASE_OK)
        return status;
    crease_write_certificate_network(stream, net, CERTIFICATE_OF_PROPERTY);
    status = pass_over_parts(STATING, stream, net, property, run, err);
    fputs("unsat\n", stream);
    if (status == CREASE_OK)
        status = pass_over_parts(PROVING, stream, net, property, run, err);
    return status == CREASE_OK ? crease_write_end(stream, err) : status;
}
