#include "formats/tensors/weight.h"

#include <string.h>

#include "base/fail.h"
#include "formats/lower/entries.h"

_Static_assert(CREASE_ARRAY_MAX_RANK <= CREASE_LOWER_MAX_RANK, "an array's shape must fit in dims");

/* A gain is one number, or has W's length on one axis and 1 on the others. */
static bool gain_fits(const crease_array *gain, const crease_array *array)
{
    bool fits = gain->rank == 0 || gain->rank == array->rank;
    for (int k = 0; fits && k < gain->rank; k++)
        fits = gain->shape[k] == 1 ||
               (gain->shape[k] == array->shape[k] && gain->shape[k] == gain->count);
    return fits;
}

const char *crease_weight_settle(crease_weight *weight)
{
    const crease_array **factors = weight->factors;
    if (factors[CREASE_GAIN] && !weight->array) { /* both norms call a tensor weight_v */
        weight->array = factors[CREASE_RIGHT];
        weight->derived = true;
        factors[CREASE_RIGHT] = NULL;
    }
    const crease_array *array = weight->array, *left = factors[CREASE_LEFT];
    int kinds = (factors[CREASE_MASK] != NULL) + (factors[CREASE_GAIN] != NULL) + (left != NULL);
    if (kinds != weight->derived || !left != !factors[CREASE_RIGHT] || (kinds > 0 && !array))
        return "has tensors that make up no one pruning _mask, weight norm or spectral norm";
    if (factors[CREASE_GAIN] && !gain_fits(factors[CREASE_GAIN], array))
        return "has a parametrization other than a weight norm";
    if (left && (array->rank < 2 || left->count != array->shape[0] ||
                 left->count * factors[CREASE_RIGHT]->count != array->count))
        return "has a spectral norm that is not over its first axis";
    return NULL;
}

static crease_dims dims_of(const crease_array *array)
{
    crease_dims dims = {.rank = array->rank};
    memcpy(dims.axis, array->shape, sizeof array->shape);
    return dims;
}

static crease_status load_array(crease_value *result, crease_builder *builder,
                                const crease_array *array, crease_error *err)
{
    if (array->count == 0)
        return crease_fail(err, CREASE_ESHAPE, "it is empty");
    crease_status status = crease_lower_constant(result, builder, dims_of(array), NULL, err);
    for (slong i = 0; status == CREASE_OK && i < array->count; i++) {
        if (!crease_array_get(result->at[i].bias, array, i))
            return crease_fail(err, CREASE_EINPUT, "entry %ld is NaN or infinite", i);
        status = crease_entry_pay(builder, result->at + i, 0, err);
    }
    return status;
}

/* Divides each gain by the norm of the entries of w that it scales. */
static crease_status divide_by_norms(crease_value *gain, crease_builder *builder,
                                     const crease_value *w, const char *name, crease_error *err)
{
    crease_window scaled = crease_window_unit();
    for (int k = 0; k < w->dims.rank; k++)
        if (gain->dims.rank == 0 || gain->dims.axis[k] == 1)
            scaled.axis[k].size = w->dims.axis[k];
    crease_value norms = {0};
    crease_status status = crease_lower_arithmetic(&norms, builder, w, CREASE_MULTIPLY, w, err);
    if (status == CREASE_OK)
        status = crease_lower_pool(&norms, builder, &norms, CREASE_POOL_SUM, scaled, name, err);
    if (status == CREASE_OK)
        status = crease_lower_sqrt(&norms, builder, &norms, name, err);
    if (status == CREASE_OK)
        status = crease_lower_arithmetic(gain, builder, gain, CREASE_DIVIDE, &norms, err);
    crease_value_release(&norms, builder);
    return status;
}

/* In evaluation mode PyTorch takes left . W right for the largest singular value, and does not
 * iterate. That number replaces left. */
static crease_status estimate_norm(crease_value *left, crease_builder *builder,
                                   const crease_value *w, crease_value *right, crease_error *err)
{
    crease_value matrix = *w; /* borrows the entries */
    matrix.dims = (crease_dims){2, {left->size, right->size}};
    left->dims = (crease_dims){2, {1, left->size}};
    right->dims = (crease_dims){2, {right->size, 1}};
    crease_status status = crease_lower_matmul(left, builder, left, &matrix, err);
    return status == CREASE_OK ? crease_lower_matmul(left, builder, left, right, err) : status;
}

static crease_status apply_factors(crease_value *w, crease_builder *builder, crease_value *factors,
                                   const char *name, crease_error *err)
{
    crease_value *mask = factors + CREASE_MASK, *gain = factors + CREASE_GAIN;
    crease_value *left = factors + CREASE_LEFT;
    crease_status status = CREASE_OK;
    if (mask->at && !crease_dims_equal(w->dims, mask->dims))
        status = crease_fail(err, CREASE_ESHAPE, "its pruning mask has another shape");
    else if (gain->at)
        status = divide_by_norms(gain, builder, w, name, err);
    else if (left->at)
        status = estimate_norm(left, builder, w, factors + CREASE_RIGHT, err);
    const crease_value *factor = mask->at ? mask : gain->at ? gain : left;
    if (status != CREASE_OK || !factor->at)
        return status;
    return crease_lower_arithmetic(w, builder, w, left->at ? CREASE_DIVIDE : CREASE_MULTIPLY,
                                   factor, err);
}

crease_status crease_weight_load(crease_value *result, crease_builder *builder,
                                 const crease_weight *weight, crease_error *err)
{
    crease_value factors[CREASE_FACTORS] = {0};
    crease_status status = load_array(result, builder, weight->array, err);
    for (int k = 0; status == CREASE_OK && k < CREASE_FACTORS; k++)
        if (weight->factors[k])
            status = load_array(factors + k, builder, weight->factors[k], err);
    if (status == CREASE_OK)
        status = apply_factors(result, builder, factors, weight->name, err);
    for (int k = 0; k < CREASE_FACTORS; k++)
        crease_value_clear(factors + k);
    return status == CREASE_OK ? status : crease_fail_at(err, status, "tensor %s", weight->name);
}
