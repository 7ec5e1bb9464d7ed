/* Operations that only move entries. */
#include "formats/lower/entries.h"

#include "base/fail.h"

crease_status crease_lower_reshape(crease_value *result, crease_builder *builder,
                                   const crease_value *x, crease_dims dims, crease_error *err)
{
    slong size;
    crease_status status = crease_dims_size(&size, dims, err);
    if (status != CREASE_OK)
        return status;
    if (size != x->size)
        return crease_fail(err, CREASE_ESHAPE, "the shape %s cannot become %s",
                           crease_dims_show(x->dims).text, crease_dims_show(dims).text);
    if (result == x) {
        result->dims = dims;
        return CREASE_OK;
    }
    crease_value made = {0};
    status = crease_lower_constant(&made, builder, dims, NULL, err);
    made.variable = x->variable;
    for (slong i = 0; status == CREASE_OK && i < size; i++)
        status = crease_entry_copy(made.at + i, builder, x->at + i, err);
    return crease_value_deliver(result, builder, &made, status);
}

crease_status crease_lower_transpose(crease_value *result, crease_builder *builder,
                                     const crease_value *x, const slong *order, crease_error *err)
{
    crease_dims dims = x->dims;
    slong stride[CREASE_LOWER_MAX_RANK] = {0};
    bool used[CREASE_LOWER_MAX_RANK] = {false};
    for (int k = 0; k < dims.rank; k++) {
        if (order[k] < 0 || order[k] >= dims.rank || used[order[k]])
            return crease_fail(err, CREASE_ESHAPE, "the order is no permutation of the axes of %s",
                               crease_dims_show(x->dims).text);
        used[order[k]] = true;
        dims.axis[k] = x->dims.axis[order[k]];
        stride[k] = crease_dims_product(x->dims, (int)order[k] + 1, dims.rank);
    }
    crease_value made = {0};
    crease_status status = crease_lower_constant(&made, builder, dims, NULL, err);
    made.variable = x->variable;
    for (slong i = 0; status == CREASE_OK && i < made.size; i++) {
        slong source = 0, rest = i;
        for (int k = dims.rank - 1; k >= 0; k--) {
            source += rest % dims.axis[k] * stride[k];
            rest /= dims.axis[k];
        }
        status = crease_entry_copy(made.at + i, builder, x->at + source, err);
    }
    return crease_value_deliver(result, builder, &made, status);
}

static crease_status check_axis(crease_dims dims, int axis, crease_error *err)
{
    if (axis < 0 || axis >= dims.rank)
        return crease_fail(err, CREASE_ESHAPE, "the shape %s has no axis %d",
                           crease_dims_show(dims).text, axis);
    return CREASE_OK;
}

crease_status crease_lower_take(crease_value *result, crease_builder *builder,
                                const crease_value *x, int axis, const slong *index, slong count,
                                const fmpq *fill, crease_error *err)
{
    crease_status status = check_axis(x->dims, axis, err);
    if (status != CREASE_OK)
        return status;
    crease_dims dims = x->dims;
    slong length = dims.axis[axis], inner = crease_dims_product(dims, axis + 1, dims.rank);
    for (slong k = 0; k < count; k++)
        if (index[k] < -1 || index[k] >= length)
            return crease_fail(err, CREASE_ESHAPE, "axis %d of %s has no position %ld", axis,
                               crease_dims_show(dims).text, index[k]);
    dims.axis[axis] = count;

    const crease_form filler = {.bias = {fill ? *fill : (fmpq){0, 1}}};
    crease_value made = {0};
    status = crease_lower_constant(&made, builder, dims, NULL, err);
    made.variable = x->variable;
    for (slong i = 0; count > 0 && status == CREASE_OK && i < made.size; i++) {
        slong outer = i / inner / count, position = index[i / inner % count];
        const crease_form *from =
            position < 0 ? &filler : x->at + (outer * length + position) * inner + i % inner;
        status = crease_entry_copy(made.at + i, builder, from, err);
    }
    return crease_value_deliver(result, builder, &made, status);
}

crease_status crease_lower_pick(crease_value *result, crease_builder *builder,
                                const crease_value *x, crease_dims dims,
                                crease_entry_source *source, const void *context, crease_error *err)
{
    crease_value made = {0};
    crease_status status = crease_lower_constant(&made, builder, dims, NULL, err);
    made.variable = x->variable;
    for (slong i = 0; status == CREASE_OK && i < made.size; i++) {
        slong from = source(i, context);
        if (from >= 0)
            status = crease_entry_copy(made.at + i, builder, x->at + from, err);
    }
    return crease_value_deliver(result, builder, &made, status);
}

static crease_status joined_dims(crease_dims *dims, const crease_value *const *parts, slong count,
                                 int axis, crease_error *err)
{
    *dims = parts[0]->dims;
    crease_status status = check_axis(*dims, axis, err);
    for (slong p = 1; status == CREASE_OK && p < count; p++) {
        crease_dims other = parts[p]->dims;
        other.axis[axis] = dims->axis[axis];
        if (!crease_dims_equal(other, *dims))
            return crease_fail(err, CREASE_ESHAPE, "the shapes %s and %s do not join on axis %d",
                               crease_dims_show(parts[0]->dims).text,
                               crease_dims_show(parts[p]->dims).text, axis);
        dims->axis[axis] += parts[p]->dims.axis[axis];
    }
    return status;
}

crease_status crease_lower_concat(crease_value *result, crease_builder *builder,
                                  const crease_value *const *parts, slong count, int axis,
                                  crease_error *err)
{
    crease_dims dims;
    crease_value made = {0};
    crease_status status = joined_dims(&dims, parts, count, axis, err);
    if (status == CREASE_OK)
        status = crease_lower_constant(&made, builder, dims, NULL, err);
    slong offset = 0;
    for (slong p = 0; status == CREASE_OK && p < count; p++) {
        slong run = crease_dims_product(parts[p]->dims, axis, dims.rank);
        slong whole = crease_dims_product(dims, axis, dims.rank);
        made.variable |= parts[p]->variable;
        for (slong i = 0; status == CREASE_OK && i < parts[p]->size; i++)
            status = crease_entry_copy(made.at + i / run * whole + offset + i % run, builder,
                                       parts[p]->at + i, err);
        offset += run;
    }
    return crease_value_deliver(result, builder, &made, status);
}
