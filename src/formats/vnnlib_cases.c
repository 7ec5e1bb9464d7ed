/* A property as a union of cases. Each `or` with a bound on an input inside is multiplied out, and
 * any other stays a condition, so that an `and` of many `or`s on the outputs stays small. */
#include "formats/vnnlib.h"

#include <string.h>

#include "base/arena.h"
#include "base/fail.h"
#include "base/memory.h"

#define MAX_WORK (1L << 25) /* the bounds and conditions of all the cases together */

typedef struct {
    bool bounded;
    crease_box box;
    crease_condition
        condition; /* any of the conjunctions that came with this box, one after another */
    slong capacity;
} one_case;

struct crease_property {
    crease_assertions assertions;
    crease_arena start, arena; /* the lists of parts, and the conjunctions */
    slong count, capacity;
    one_case *cases;
};

/* A condition can be met in `ways` ways, which are numbered. Those of a part of an `or` start at
 * `before`. Past the limit, the number stops growing. */
typedef struct {
    slong ways, before;
    bool bounds_input;
} choices;

typedef struct {
    crease_property *property;
    choices *choices;
    slong work;

    /* The conjunction that one way comes to. */
    slong count, capacity;
    const crease_condition **parts;
} expander;

static choices *choices_of(const expander *self, const crease_condition *condition)
{
    return self->choices + (condition - self->property->assertions.conditions);
}

static void list_parts(crease_property *property, slong index)
{
    crease_condition *all = property->assertions.conditions, *condition = all + index;
    for (slong part = index + 1; part < condition->end; part = all[part].end)
        condition->count++;
    if (condition->count > 0)
        condition->parts = arena_take(&property->arena, (size_t)condition->count * sizeof(void *));
    for (slong k = 0, part = index + 1; k < condition->count; part = all[part].end)
        condition->parts[k++] = all + part;
}

static void count_ways(const expander *self, const crease_condition *condition)
{
    const bool any = condition->kind == CREASE_ANY_OF;
    choices *own = choices_of(self, condition);
    own->bounds_input =
        crease_condition_bound(NULL, condition, self->property->assertions.inputs) >= 0;
    own->ways = !any;
    for (slong k = 0; k < condition->count; k++) {
        choices *part = choices_of(self, condition->parts[k]);
        part->before = own->ways;
        own->ways = FLINT_MIN(any ? own->ways + part->ways : own->ways * part->ways,
                              CREASE_PROPERTY_MAX_CASES + 1);
        own->bounds_input |= part->bounds_input;
    }
    if (!own->bounds_input)
        own->ways = 1;
}

static const crease_condition *alternative(const expander *self, const crease_condition *any,
                                           slong way)
{
    slong low = 0, high = any->count - 1;
    while (low < high) {
        const slong middle = (low + high + 1) / 2;
        if (choices_of(self, any->parts[middle])->before <= way)
            low = middle;
        else
            high = middle - 1;
    }
    return any->parts[low];
}

static void collect(expander *self, const crease_condition *condition, slong way)
{
    self->work++;
    if (condition->kind == CREASE_ALL_OF) {
        for (slong k = 0; k < condition->count; k++) {
            const slong ways = choices_of(self, condition->parts[k])->ways;
            collect(self, condition->parts[k], way % ways);
            way /= ways;
        }
    } else if (condition->kind == CREASE_ANY_OF && choices_of(self, condition)->bounds_input) {
        const crease_condition *chosen = alternative(self, condition, way);
        collect(self, chosen, way - choices_of(self, chosen)->before);
    } else {
        self->parts = crease_reserve(self->parts, &self->capacity, self->count + 1, sizeof(void *));
        self->parts[self->count++] = condition;
    }
}

/* Writes the conjunction's box, and returns whether the closed bounds have a point in common. */
static bool find_box(one_case *found, const expander *self)
{
    crease_box *box = &found->box;
    bool *known = crease_alloc(2 * box->dim, sizeof(bool)), inhabited = true;
    fmpq_t value;
    fmpq_init(value);
    for (slong k = 0; k < self->count; k++) {
        const slong side = crease_condition_bound(value, self->parts[k], box->dim);
        if (side < 0)
            continue;
        fmpq *end = (side % 2 ? box->high : box->low) + side / 2;
        if (!known[side] || (fmpq_cmp(value, end) < 0) == side % 2)
            fmpq_set(end, value);
        known[side] = true;
    }
    found->bounded = true;
    for (slong j = 0; j < box->dim; j++)
        if (known[2 * j] && known[2 * j + 1])
            inhabited &= fmpq_cmp(box->low + j, box->high + j) <= 0;
        else
            found->bounded = false;
    fmpq_clear(value);
    flint_free(known);
    return inhabited;
}

static bool same_domain(const one_case *a, const one_case *b)
{
    bool same = a->bounded == b->bounded;
    for (slong j = 0; same && a->bounded && j < a->box.dim; j++)
        same = fmpq_equal(a->box.low + j, b->box.low + j) &&
               fmpq_equal(a->box.high + j, b->box.high + j);
    return same;
}

/* Adds the conjunction, less what the box says, as one more alternative. */
static void add_conjunction(one_case *to, const expander *self)
{
    crease_arena *arena = &self->property->arena;
    crease_condition *all = arena_take(arena, sizeof *all);
    const size_t bytes = (size_t)(self->count + 1) * sizeof(void *);
    *all = (crease_condition){.kind = CREASE_ALL_OF, .parts = arena_take(arena, bytes)};
    for (slong k = 0; k < self->count; k++)
        if (!to->bounded || self->parts[k]->kind == CREASE_ABOVE_ZERO ||
            crease_condition_bound(NULL, self->parts[k], to->box.dim) < 0)
            all->parts[all->count++] = self->parts[k];
    arena_shorten(arena, all->parts, (size_t)all->count * sizeof(void *));
    crease_condition *any = &to->condition;
    any->parts = crease_reserve(any->parts, &to->capacity, any->count + 1, sizeof(void *));
    any->parts[any->count++] = all;
}

static void add_way(expander *self, slong way)
{
    crease_property *property = self->property;
    self->count = 0;
    self->work += property->assertions.inputs;
    collect(self, property->assertions.conditions, way);
    property->cases =
        crease_reserve(property->cases, &property->capacity, property->count + 1, sizeof(one_case));
    one_case *next = property->cases + property->count;
    *next = (one_case){.condition.kind = CREASE_ANY_OF};
    crease_box_init(&next->box, property->assertions.inputs);
    const bool inhabited = find_box(next, self);
    if (inhabited && (property->count == 0 || !same_domain(next - 1, next)))
        property->count++;
    else
        crease_box_clear(&next->box);
    if (inhabited)
        add_conjunction(property->cases + property->count - 1, self);
}

static crease_status expand(crease_property *property, crease_error *err)
{
    const crease_assertions *assertions = &property->assertions;
    expander self = {property, crease_alloc(assertions->count, sizeof(choices)), 0, 0, 0, NULL};
    for (slong index = assertions->count - 1; index >= 0; index--) {
        list_parts(property, index);
        count_ways(&self, assertions->conditions + index);
    }
    const slong ways = self.choices->ways;
    bool fits = ways <= CREASE_PROPERTY_MAX_CASES && ways * assertions->inputs <= MAX_WORK;
    for (slong way = 0; fits && way < ways; way++) {
        add_way(&self, way);
        fits = self.work <= MAX_WORK;
    }
    flint_free(self.choices);
    flint_free(self.parts);
    if (fits)
        return CREASE_OK;
    return crease_fail(
        err, CREASE_ELIMIT,
        "multiplied out, its \"or\"s on the inputs are past the limit of %d boxes or "
        "%ld conditions",
        CREASE_PROPERTY_MAX_CASES, MAX_WORK);
}

crease_status crease_read_property(crease_property **property, const crease_source *source,
                                   slong inputs, slong outputs, crease_error *err)
{
    crease_property *made = crease_alloc(1, sizeof *made);
    crease_arena_init(&made->start);
    made->arena = made->start;
    const crease_assertions *assertions = &made->assertions;
    crease_status status = crease_assertions_parse(&made->assertions, source, inputs, outputs, err);
    if (status == CREASE_OK && assertions->count == 1)
        status = crease_fail(err, CREASE_EINPUT, "it asserts nothing");
    if (status == CREASE_OK && assertions->declares && assertions->inputs_named < inputs)
        status =
            crease_fail(err, CREASE_ESHAPE, "it declares no X_%ld, but the network has %ld input%s",
                        assertions->inputs_named, inputs, inputs == 1 ? "" : "s");
    if (status == CREASE_OK)
        status = expand(made, err);
    if (status != CREASE_OK)
        crease_property_free(made);
    *property = status == CREASE_OK ? made : NULL;
    return status;
}

crease_status crease_property_read(crease_property **property, const char *path,
                                   const crease_net *net, crease_error *err)
{
    CREASE_REQUIRE(property, err);
    *property = NULL;
    CREASE_REQUIRE(path && net, err);
    crease_source source;
    crease_status status = crease_source_read(&source, path, CREASE_VNNLIB_MAX_BYTES, err);
    if (status == CREASE_OK) {
        status = crease_read_property(property, &source, net->dim, net->outputs, err);
        if (status != CREASE_OK)
            crease_error_locate(err, "%s", path);
    }
    crease_source_clear(&source);
    return status;
}

crease_status crease_property_parse(crease_property **property, const char *text,
                                    const crease_net *net, crease_error *err)
{
    CREASE_REQUIRE(property, err);
    *property = NULL;
    CREASE_REQUIRE(text && net, err);
    const crease_source source = {"", (unsigned char *)text, strlen(text)};
    return crease_read_property(property, &source, net->dim, net->outputs, err);
}

void crease_property_free(crease_property *property)
{
    if (!property)
        return;
    for (slong k = 0; k < property->count; k++) {
        crease_box_clear(&property->cases[k].box);
        flint_free(property->cases[k].condition.parts);
    }
    flint_free(property->cases);
    crease_arena_clear(&property->start);
    crease_assertions_clear(&property->assertions);
    flint_free(property);
}

slong crease_property_inputs(const crease_property *property)
{
    return property ? property->assertions.inputs : 0;
}

slong crease_property_outputs(const crease_property *property)
{
    return property ? property->assertions.outputs : 0;
}

slong crease_property_cases(const crease_property *property)
{
    return property ? property->count : 0;
}

static const one_case *case_at(const crease_property *property, slong number)
{
    return number >= 0 && number < crease_property_cases(property) ? property->cases + number
                                                                   : NULL;
}

const crease_box *crease_property_box(const crease_property *property, slong number)
{
    const one_case *found = case_at(property, number);
    return found && found->bounded ? &found->box : NULL;
}

/* A lone part stands for its list. */
static const crease_condition *plainest(const crease_condition *condition)
{
    while (condition->count == 1)
        condition = condition->parts[0];
    return condition;
}

const crease_condition *crease_property_condition(const crease_property *property, slong number)
{
    const one_case *found = case_at(property, number);
    return found ? plainest(&found->condition) : NULL;
}

static bool holds(const crease_condition *condition, const fmpq *variables, fmpq_t value)
{
    if (condition->kind == CREASE_AT_LEAST_ZERO || condition->kind == CREASE_ABOVE_ZERO) {
        crease_form_eval(value, &condition->form, variables);
        return fmpq_sgn(value) >= (condition->kind == CREASE_ABOVE_ZERO);
    }
    const bool decisive = condition->kind == CREASE_ANY_OF;
    for (slong k = 0; k < condition->count; k++)
        if (holds(condition->parts[k], variables, value) == decisive)
            return decisive;
    return !decisive;
}

bool crease_property_holds(const crease_property *property, const fmpq *input, const fmpq *output)
{
    if (!property || !input || !output)
        return false;
    const slong inputs = property->assertions.inputs, count = inputs + property->assertions.outputs;
    fmpq *variables = crease_rationals_new(count + 1);
    for (slong k = 0; k < count; k++)
        fmpq_set(variables + k, k < inputs ? input + k : output + (k - inputs));
    const bool found = holds(property->assertions.conditions, variables, variables + count);
    crease_rationals_free(variables, count + 1);
    return found;
}

crease_condition_kind crease_condition_kind_of(const crease_condition *condition)
{
    return condition ? condition->kind : CREASE_ANY_OF;
}

slong crease_condition_parts(const crease_condition *condition)
{
    return condition ? condition->count : 0;
}

const crease_condition *crease_condition_part(const crease_condition *condition, slong number)
{
    return number >= 0 && number < crease_condition_parts(condition)
               ? plainest(condition->parts[number])
               : NULL;
}

const crease_form *crease_condition_form(const crease_condition *condition)
{
    const crease_condition_kind kind = crease_condition_kind_of(condition);
    return kind == CREASE_ALL_OF || kind == CREASE_ANY_OF ? NULL : &condition->form;
}
