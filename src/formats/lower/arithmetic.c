/* Arithmetic entry by entry, and batch normalisation. */
#include "formats/lower/entries.h"

#include <float.h>

#include "base/fail.h"

/* Sets row to the combination of pair[0] and pair[1] that the operation makes of them. A product
 * has its constant factor in pair[1]. */
static crease_status pair_row(crease_form *row, const crease_form pair[2],
                              crease_arithmetic operation, crease_error *err)
{
    const fmpq one = {1, 1}, minus_one = {-1, 1};
    if (operation == CREASE_ADD || operation == CREASE_SUBTRACT) {
        crease_form_push(row, 0, &one);
        crease_form_push(row, 1, operation == CREASE_ADD ? &one : &minus_one);
        return CREASE_OK;
    }
    if (operation == CREASE_DIVIDE && fmpq_is_zero(pair[1].bias))
        return crease_fail(err, CREASE_EINPUT, "it divides by zero");
    crease_form_push(row, 0, pair[1].bias);
    if (operation == CREASE_DIVIDE)
        fmpq_inv(row->weight, row->weight);
    return CREASE_OK;
}

crease_status crease_lower_arithmetic(crease_value *result, crease_builder *builder,
                                      const crease_value *a, crease_arithmetic operation,
                                      const crease_value *b, crease_error *err)
{
    if (operation == CREASE_MULTIPLY && b->variable && !a->variable)
        return crease_lower_arithmetic(result, builder, b, operation, a, err);
    if (b->variable && (operation == CREASE_MULTIPLY || operation == CREASE_DIVIDE))
        return crease_fail(err, CREASE_EUNSUPPORTED, "%s on the input, so it is not linear",
                           operation == CREASE_DIVIDE ? "the divisor depends"
                                                      : "both factors depend");
    crease_dims dims;
    crease_value made = {0};
    crease_status status = crease_dims_broadcast(&dims, a->dims, b->dims, err);
    if (status == CREASE_OK)
        status = crease_lower_constant(&made, builder, dims, NULL, err);
    made.variable = a->variable || b->variable;

    crease_form row;
    crease_form_init(&row);
    for (slong i = 0; status == CREASE_OK && i < made.size; i++) {
        const crease_form pair[2] = {a->at[crease_dims_source(a->dims, dims, i)],
                                     b->at[crease_dims_source(b->dims, dims, i)]};
        status = pair_row(&row, pair, operation, err);
        if (status == CREASE_OK)
            status = crease_entry_combine(made.at + i, builder, &row, pair, err);
    }
    crease_form_clear(&row);
    return crease_value_deliver(result, builder, &made, status);
}

crease_status crease_lower_scalar(crease_value *result, crease_builder *builder,
                                  const crease_value *a, crease_arithmetic operation,
                                  const fmpq_t b, crease_error *err)
{
    bool adds = operation == CREASE_ADD || operation == CREASE_SUBTRACT;
    if (adds ? fmpq_is_zero(b) : fmpq_is_one(b))
        return crease_lower_reshape(result, builder, a, a->dims, err);
    crease_form entry = {.bias = {*b}};
    const crease_value scalar = {.size = 1, .at = &entry};
    return crease_lower_arithmetic(result, builder, a, operation, &scalar, err);
}

crease_status crease_lower_along(crease_value *result, crease_builder *builder,
                                 const crease_value *a, crease_arithmetic operation,
                                 const crease_value *b, int axis, crease_error *err)
{
    if (!b)
        return crease_lower_reshape(result, builder, a, a->dims, err);
    if (b->variable)
        return crease_fail(err, CREASE_EUNSUPPORTED, "a parameter depends on the input");
    if (axis < 0 || axis >= a->dims.rank || b->size != a->dims.axis[axis])
        return crease_fail(err, CREASE_ESHAPE, "a parameter of shape %s does not fit axis %d of %s",
                           crease_dims_show(b->dims).text, axis, crease_dims_show(a->dims).text);
    crease_value column = *b;
    column.dims.rank = a->dims.rank - axis;
    for (int k = 0; k < column.dims.rank; k++)
        column.dims.axis[k] = k == 0 ? b->size : 1;
    return crease_lower_arithmetic(result, builder, a, operation, &column, err);
}

/* Sets root to sqrt(x) for x >= 0 and returns whether that is exact. Otherwise the root is
 * irrational, so 2^k sqrt(x) lies strictly between r = floor(2^k sqrt(x)) and r + 1. With r of
 * more than 54 bits no rounding boundary lies in that interval, and r + 1/2 rounds the same way. */
static bool square_root(fmpq_t root, const fmpq_t x)
{
    if (fmpz_is_square(fmpq_numref(x)) && fmpz_is_square(fmpq_denref(x))) {
        fmpz_sqrt(fmpq_numref(root), fmpq_numref(x));
        fmpz_sqrt(fmpq_denref(root), fmpq_denref(x));
        return true;
    }
    ulong k = DBL_MANT_DIG + 2 + fmpz_bits(fmpq_denref(x));
    fmpz *r = fmpq_numref(root);
    fmpz_mul_2exp(r, fmpq_numref(x), 2 * k);
    fmpz_fdiv_q(r, r, fmpq_denref(x));
    fmpz_sqrt(r, r);

    ulong excess = fmpz_bits(r) - DBL_MANT_DIG;
    int round_up = fmpz_tstbit(r, excess - 1);
    fmpz_fdiv_q_2exp(r, r, excess);
    fmpz_add_ui(r, r, (ulong)round_up);
    fmpz_mul_2exp(r, r, excess);
    fmpz_one(fmpq_denref(root));
    fmpq_div_2exp(root, root, k);
    return false;
}

crease_status crease_lower_sqrt(crease_value *result, crease_builder *builder,
                                const crease_value *x, const char *origin, crease_error *err)
{
    if (x->variable)
        return crease_fail(err, CREASE_EUNSUPPORTED,
                           "a square root that depends on the input is not piecewise linear");
    crease_value made = {0};
    crease_status status = crease_lower_constant(&made, builder, x->dims, NULL, err);
    slong rounded = 0;
    for (slong i = 0; status == CREASE_OK && i < made.size; i++) {
        if (fmpq_sgn(x->at[i].bias) < 0)
            status = crease_fail(err, CREASE_EINPUT, "it takes the root of a negative number");
        else
            rounded += !square_root(made.at[i].bias, x->at[i].bias);
        if (status == CREASE_OK)
            status = crease_entry_pay(builder, made.at + i, 1, err);
    }
    if (status == CREASE_OK && rounded > 0)
        crease_net_note(&builder->net, CREASE_NOTE_ROUNDED,
                        "%ld square root%s in %s, to the nearest number of %d bits", rounded,
                        rounded == 1 ? "" : "s", origin ? origin : "the model", DBL_MANT_DIG);
    return crease_value_deliver(result, builder, &made, status);
}

crease_status crease_lower_batch_norm(crease_value *result, crease_builder *builder,
                                      const crease_value *x, const crease_batch_norm *norm,
                                      const char *origin, crease_error *err)
{
    crease_value deviation = {0}, made = {0};
    crease_status status =
        crease_lower_scalar(&deviation, builder, norm->variance, CREASE_ADD, norm->epsilon, err);
    if (status == CREASE_OK)
        status = crease_lower_sqrt(&deviation, builder, &deviation, origin, err);

    const crease_value *operands[] = {norm->mean, &deviation, norm->scale, norm->shift};
    const crease_arithmetic steps[] = {CREASE_SUBTRACT, CREASE_DIVIDE, CREASE_MULTIPLY, CREASE_ADD};
    for (int k = 0; status == CREASE_OK && k < 4; k++)
        status = crease_lower_along(&made, builder, k ? &made : x, steps[k], operands[k],
                                    norm->axis, err);
    crease_value_release(&deviation, builder);
    return crease_value_deliver(result, builder, &made, status);
}
