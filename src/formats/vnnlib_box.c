/* The box of a property. Each condition gives a list of bounds on single inputs. A conjunction
 * joins its lists, and the alternatives of a disjunction must all give the same one. */
#include "formats/vnnlib.h"

#include <stdlib.h>

#include "base/fail.h"
#include "base/memory.h"

typedef struct {
    slong side; /* 2 j for a lower bound on input j, and 2 j + 1 for an upper */
    fmpq value;
    bool strict;
} bound;

typedef struct {
    slong count, capacity;
    bound *at;
} bounds;

static int tightest_first(const void *left, const void *right)
{
    const bound *a = left, *b = right;
    if (a->side != b->side)
        return a->side < b->side ? -1 : 1;
    int order = a->side % 2 ? fmpq_cmp(&a->value, &b->value) : fmpq_cmp(&b->value, &a->value);
    return order ? order : b->strict - a->strict;
}

/* Leaves, of the bounds from `first` on, the tightest of each side, in order. */
static void tighten(bounds *list, slong first)
{
    if (list->count == first)
        return;
    qsort(list->at + first, (size_t)(list->count - first), sizeof(bound), tightest_first);
    slong kept = first + 1;
    for (slong k = kept; k < list->count; k++)
        if (list->at[k].side == list->at[kept - 1].side)
            fmpq_clear(&list->at[k].value);
        else
            list->at[kept++] = list->at[k];
    list->count = kept;
}

static void forget(bounds *list, slong first)
{
    while (list->count > first)
        fmpq_clear(&list->at[--list->count].value);
}

static crease_status add_bound(bounds *list, const crease_condition *condition, slong inputs,
                               crease_error *err)
{
    const crease_form *form = &condition->form;
    if (form->length == 0 || form->signal[0] >= inputs)
        return CREASE_OK;
    if (form->length > 1)
        return crease_fail(err, CREASE_EUNSUPPORTED, "line %ld: not a box: it ties X_%ld to %s",
                           condition->line, form->signal[0],
                           form->signal[1] < inputs ? "another input" : "an output");
    list->at = crease_reserve(list->at, &list->capacity, list->count + 1, sizeof(bound));
    bound *added = list->at + list->count++;
    added->strict = condition->kind == CREASE_ABOVE_ZERO;
    fmpq_init(&added->value);
    added->side = crease_condition_bound(&added->value, condition, inputs);
    return CREASE_OK;
}

/* Whether the bounds from `middle` on repeat those from `first`, which then stand for both. */
static bool absorb(bounds *list, slong first, slong middle)
{
    bool same = list->count - middle == middle - first;
    for (slong k = 0; same && k < middle - first; k++) {
        bound *a = list->at + first + k, *b = list->at + middle + k;
        same = a->side == b->side && fmpq_equal(&a->value, &b->value);
        a->strict &= b->strict;
    }
    forget(list, middle);
    return same;
}

static crease_status gather(bounds *list, const crease_assertions *assertions, slong index,
                            crease_error *err)
{
    const crease_condition *all = assertions->conditions;
    crease_status status = add_bound(list, all + index, assertions->inputs, err);
    slong first = list->count;
    for (slong part = index + 1; status == CREASE_OK && part < all[index].end;
         part = all[part].end) {
        slong middle = list->count;
        status = gather(list, assertions, part, err);
        if (status != CREASE_OK || all[index].kind != CREASE_ANY_OF)
            continue;
        tighten(list, middle);
        if (part > index + 1 && !absorb(list, first, middle))
            return crease_fail(err, CREASE_EUNSUPPORTED,
                               "line %ld: the inputs lie in a union of different boxes; keep one "
                               "alternative of the \"or\", or give each box by its ranges",
                               all[part].line);
    }
    return status;
}

static crease_status fill_box(crease_box *box, const bounds *list, crease_error *err)
{
    for (slong side = 0; side < 2 * box->dim; side++) {
        slong j = side / 2;
        if (!list->at || side >= list->count || list->at[side].side != side)
            return crease_fail(err, CREASE_ESHAPE,
                               "it gives X_%ld no %s bound, and the network has %ld input%s", j,
                               side % 2 ? "upper" : "lower", box->dim, box->dim == 1 ? "" : "s");
        if (side % 2 == 0)
            continue;
        const bound *high = list->at + side, *low = high - 1;
        int order = fmpq_cmp(&low->value, &high->value);
        if (order > 0 || (order == 0 && (low->strict || high->strict)))
            return crease_fail(err, CREASE_EINPUT,
                               "the box is empty: no value of X_%ld meets both its bounds", j);
        fmpq_set(box->low + j, &low->value);
        fmpq_set(box->high + j, &high->value);
    }
    return CREASE_OK;
}

crease_status crease_read_vnnlib(crease_box *box, const crease_source *source, crease_error *err)
{
    crease_assertions assertions;
    bounds list = {0};
    crease_status status =
        crease_assertions_parse(&assertions, source, box->dim, CREASE_IGNORE_OUTPUTS, err);
    if (status == CREASE_OK)
        status = gather(&list, &assertions, 0, err);
    tighten(&list, 0);
    if (status == CREASE_OK)
        status = fill_box(box, &list, err);
    forget(&list, 0);
    flint_free(list.at);
    crease_assertions_clear(&assertions);
    return status;
}

bool crease_vnnlib_named(const char *path)
{
    return crease_source_named(path, ".vnnlib");
}

crease_status crease_vnnlib_read_box(crease_box *box, const char *path, crease_error *err)
{
    crease_source source;
    crease_status status = crease_source_read(&source, path, CREASE_VNNLIB_MAX_BYTES, err);
    if (status == CREASE_OK) {
        status = crease_read_vnnlib(box, &source, err);
        if (status != CREASE_OK)
            crease_error_locate(err, "%s", path);
    }
    crease_source_clear(&source);
    return status;
}
