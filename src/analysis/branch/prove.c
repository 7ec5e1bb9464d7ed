#include <crease/prove.h>

#include <math.h>

#include "analysis/branch/clause.h"
#include "base/fail.h"
#include "base/memory.h"
#include "network/forms.h"

typedef struct {
    const crease_form *variables; /* X_i and Y_j, in the network's signals */
    crease_form *terms;
    slong count, capacity;
} compiler;

static void add_condition(crease_clause *clause, compiler *self, const crease_condition *condition)
{
    const crease_condition_kind kind = crease_condition_kind_of(condition);
    if (crease_condition_form(condition)) {
        self->terms =
            crease_reserve(self->terms, &self->capacity, self->count + 1, sizeof(crease_form));
        crease_form *term = self->terms + self->count;
        crease_form_init(term);
        crease_form_substitute(term, crease_condition_form(condition), self->variables);
        crease_clause_add_comparison(clause, kind, self->count++);
        return;
    }
    crease_clause *part = crease_clause_add(clause);
    crease_clause_init(part, kind, crease_condition_parts(condition));
    for (slong k = 0; k < crease_condition_parts(condition); k++)
        add_condition(part, self, crease_condition_part(condition, k));
}

typedef struct {
    const crease_net *net;
    const crease_property *property;
    crease_form *variables;
    crease_prove_options options;
    bool *found;
    fmpq *input;
} prover;

/* Sets *open to whether the case is still undecided. */
static crease_status search_case(bool *open, const prover *self, slong number, bool thorough,
                                 crease_error *err)
{
    compiler made = {.variables = self->variables};
    crease_clause clause;
    crease_clause_init(&clause, CREASE_ALL_OF, 1);
    add_condition(&clause, &made, crease_property_condition(self->property, number));
    const crease_extreme_options options = {crease_property_box(self->property, number),
                                            self->options.engine, self->options.run};
    crease_terrain terrain;
    crease_terrain_init(&terrain, self->net, made.terms, made.count, &options);
    crease_forms_free(made.terms, made.count);
    crease_branch branch;
    crease_branch_init(&branch, &terrain, crease_clause_goal(&clause));
    crease_status status = CREASE_OK;
    if (thorough)
        status = crease_branch_search(&branch, 1, err);
    else
        crease_branch_glance(&branch);
    *open = !crease_branch_is_done(&branch);
    *self->found = branch.best.kind == CREASE_FOUND_ANSWER;
    if (*self->found)
        crease_terrain_input(self->input, &terrain, branch.best.point);
    crease_branch_clear(&branch);
    crease_terrain_clear(&terrain);
    crease_clause_clear(&clause);
    return status;
}

/* A hard case should not hide an easy counterexample in a later one, so each first gets a glance.
 */
static crease_status search_cases(const prover *self, crease_error *err)
{
    const slong cases = crease_property_cases(self->property);
    bool *open = crease_alloc(cases, sizeof(bool));
    crease_status status = CREASE_OK;
    for (slong k = cases > 1 ? 0 : cases; k < 2 * cases && status == CREASE_OK && !*self->found;
         k++) {
        if (k >= cases && cases > 1 && !open[k - cases])
            continue;
        status = crease_run_stopped(self->options.run)
                     ? crease_fail_stopped(err)
                     : search_case(open + k % cases, self, k % cases, k >= cases, err);
    }
    flint_free(open);
    return status;
}

/* Returns false beyond the binary32 numbers. Rounding twice could break a tie wrongly, so the first
 * rounding is to odd. */
static bool round_to_binary32(fmpq_t rounded, const fmpq_t value)
{
    MPFR_DECL_INIT(number, 53);
    if (fmpq_get_mpfr(number, value, MPFR_RNDZ) != 0 && mpfr_min_prec(number) < 53)
        (fmpq_sgn(value) > 0 ? mpfr_nextabove : mpfr_nextbelow)(number);
    return crease_number_set_double(rounded, mpfr_get_flt(number, MPFR_RNDN));
}

static bool holds_at(const crease_property *property, const crease_net *net, const fmpq *input)
{
    fmpq *output = crease_rationals_new(net->outputs);
    crease_net_eval(output, NULL, NULL, net, input);
    const bool holds = crease_property_holds(property, input, output);
    crease_rationals_free(output, net->outputs);
    return holds;
}

static bool fits(const crease_property *property, const crease_net *net)
{
    return crease_property_inputs(property) == net->dim &&
           crease_property_outputs(property) == net->outputs;
}

bool crease_property_holds_in_binary32(const crease_property *property, const crease_net *net,
                                       const fmpq *input)
{
    if (!property || !net || !input || !fits(property, net))
        return false;
    fmpq *rounded = crease_rationals_new(net->dim);
    bool holds = true;
    for (slong j = 0; holds && j < net->dim; j++)
        holds = round_to_binary32(rounded + j, input + j);
    holds = holds && holds_at(property, net, rounded);
    crease_rationals_free(rounded, net->dim);
    return holds;
}

static bool is_between(const fmpq_t value, const crease_box *box, slong j)
{
    return !box || (fmpq_cmp(box->low + j, value) <= 0 && fmpq_cmp(value, box->high + j) <= 0);
}

/* The box of the first case that has the input in its box. */
static const crease_box *box_round(const crease_property *property, const fmpq *input)
{
    for (slong k = 0; k < crease_property_cases(property); k++) {
        const crease_box *box = crease_property_box(property, k);
        slong j = 0;
        while (box && j < box->dim && is_between(input + j, box, j))
            j++;
        if (box && j == box->dim)
            return box;
    }
    return NULL;
}

/* Rounds each entry to binary32, away from the walls if need be, unless that loses the property. */
static void simplify(const prover *self)
{
    const slong dim = self->net->dim;
    const crease_box *box = box_round(self->property, self->input);
    fmpq *rounded = crease_rationals_new(dim);
    for (slong j = 0; j < dim; j++) {
        const bool finite = round_to_binary32(rounded + j, self->input + j);
        if (finite && !is_between(rounded + j, box, j)) {
            const float inward = fmpq_cmp(rounded + j, self->input + j) < 0 ? INFINITY : -INFINITY;
            crease_number_set_double(
                rounded + j, nextafterf((float)crease_number_get_double(rounded + j), inward));
        }
        if (!finite || !is_between(rounded + j, box, j))
            fmpq_set(rounded + j, self->input + j);
    }
    const bool holds = holds_at(self->property, self->net, rounded);
    for (slong j = 0; holds && j < dim; j++)
        fmpq_swap(self->input + j, rounded + j);
    crease_rationals_free(rounded, dim);
}

crease_status crease_prove(bool *found, fmpq *input, const crease_net *net,
                           const crease_property *property, const crease_prove_options *options,
                           crease_error *err)
{
    CREASE_REQUIRE(found, err);
    *found = false;
    CREASE_REQUIRE(input && net && property, err);
    CREASE_REQUIRE(!options || (unsigned)options->engine <= CREASE_ENGINE_SIMPLEX, err);
    if (!fits(property, net))
        return crease_fail(err, CREASE_ESHAPE, "the property is for a network of another shape");
    const prover self = {.net = net,
                         .property = property,
                         .variables = crease_forms_new(net->dim + net->outputs),
                         .options = options ? *options : (crease_prove_options){0},
                         .found = found,
                         .input = input};
    for (slong j = 0; j < net->dim; j++)
        crease_form_push_signal(self.variables + j, j);
    for (slong k = 0; k < net->outputs; k++)
        crease_form_set(self.variables + net->dim + k, net->out + k);
    const crease_status status = search_cases(&self, err);
    if (*found)
        simplify(&self);
    crease_forms_free(self.variables, net->dim + net->outputs);
    return status;
}
