/* .vnnlib files, as boxes and as properties. */
// Seeds: data/examples/*.vnnlib tests/fixtures/properties/*.vnnlib
#include "fuzz/fuzz.h"

#include "formats/vnnlib.h"

enum { INPUTS = 2, OUTPUTS = 1 };

static bool meets(const crease_condition *condition, const fmpq *variables, fmpq_t value)
{
    const crease_condition_kind kind = crease_condition_kind_of(condition);
    if (crease_condition_form(condition)) {
        crease_form_eval(value, crease_condition_form(condition), variables);
        return fmpq_sgn(value) >= (kind == CREASE_ABOVE_ZERO);
    }
    for (slong k = 0; k < crease_condition_parts(condition); k++)
        if (meets(crease_condition_part(condition, k), variables, value) == (kind == CREASE_ANY_OF))
            return kind == CREASE_ANY_OF;
    return kind == CREASE_ALL_OF;
}

/* The cases must say what the assertions do, at a corner of the first. */
static void check_cases(const crease_property *property)
{
    fmpq *x = crease_rationals_new(INPUTS + OUTPUTS + 1);
    const crease_box *first = crease_property_box(property, 0);
    for (slong j = 0; first && j < INPUTS; j++)
        fmpq_set(x + j, (j ? first->low : first->high) + j);
    bool in_a_case = false;
    for (slong k = 0; k < crease_property_cases(property); k++) {
        const crease_box *box = crease_property_box(property, k);
        bool inside = meets(crease_property_condition(property, k), x, x + INPUTS + OUTPUTS);
        for (slong j = 0; box && j < INPUTS; j++)
            inside &= fmpq_cmp(box->low + j, x + j) <= 0 && fmpq_cmp(x + j, box->high + j) <= 0;
        in_a_case |= inside;
    }
    if (in_a_case != crease_property_holds(property, x, x + INPUTS))
        abort();
    crease_rationals_free(x, INPUTS + OUTPUTS + 1);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    crease_source source = fuzz_source(data, size, "property.vnnlib");
    crease_box box;
    crease_box_init(&box, INPUTS);
    crease_error err;
    if (crease_read_vnnlib(&box, &source, &err) == CREASE_OK)
        for (slong j = 0; j < box.dim; j++)
            if (fmpq_cmp(box.low + j, box.high + j) > 0)
                abort();
    crease_box_clear(&box);
    crease_property *property;
    if (crease_read_property(&property, &source, INPUTS, OUTPUTS, &err) == CREASE_OK)
        check_cases(property);
    crease_property_free(property);
    crease_source_clear(&source);
    return 0;
}
