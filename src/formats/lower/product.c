/* Matrix products. */
#include "formats/lower/entries.h"

#include "base/fail.h"

/* An operand as a stack of matrices. Line l, a row on the left and a column on the right, has its
 * entry k at l * line_stride + k * step within its matrix. */
typedef struct {
    const crease_value *value;
    crease_dims stack;
    bool is_vector;
    slong lines, depth, line_stride, step;
} factor;

static factor factor_of(const crease_value *value, bool by_rows)
{
    int rank = value->dims.rank;
    slong last = value->dims.axis[rank - 1];
    if (rank == 1)
        return (factor){.value = value, .is_vector = true, .lines = 1, .depth = last, .step = 1};
    crease_dims stack = value->dims;
    stack.rank -= 2;
    slong rows = value->dims.axis[rank - 2];
    return by_rows ? (factor){value, stack, false, rows, last, last, 1}
                   : (factor){value, stack, false, last, rows, 1, last};
}

static slong line_start(const factor *f, crease_dims stack, slong matrix, slong line)
{
    return crease_dims_source(f->stack, stack, matrix) * f->lines * f->depth +
           line * f->line_stride;
}

static crease_status fill_product(crease_value *made, crease_builder *builder, const factor f[2],
                                  crease_dims stack, crease_error *err)
{
    int fixed = f[1].value->variable ? 0 : 1, other = 1 - fixed;
    crease_form row;
    crease_form_init(&row);
    crease_status status = crease_builder_spend(builder, 0, made->size * f[0].depth, err);
    for (slong i = 0; status == CREASE_OK && i < made->size; i++) {
        slong matrix = i / f[1].lines / f[0].lines;
        const slong start[2] = {line_start(f, stack, matrix, i / f[1].lines % f[0].lines),
                                line_start(f + 1, stack, matrix, i % f[1].lines)};
        for (slong k = 0; k < f[0].depth; k++)
            crease_form_push(&row, start[other] + k * f[other].step,
                             f[fixed].value->at[start[fixed] + k * f[fixed].step].bias);
        status = crease_entry_combine(made->at + i, builder, &row, f[other].value->at, err);
    }
    crease_form_clear(&row);
    return status;
}

static crease_status multiply(crease_value *result, crease_builder *builder, const crease_value *a,
                              const crease_value *b, bool transposed, crease_error *err)
{
    if (a->variable && b->variable)
        return crease_fail(err, CREASE_EUNSUPPORTED,
                           "both factors depend on the input, so it is not linear");
    if (a->dims.rank == 0 || b->dims.rank == 0)
        return crease_fail(err, CREASE_ESHAPE, "a factor of a matrix product is a scalar");
    const factor f[2] = {factor_of(a, true), factor_of(b, transposed)};
    if (f[0].depth != f[1].depth)
        return crease_fail(err, CREASE_ESHAPE, "the shapes %s and %s%s do not chain",
                           crease_dims_show(a->dims).text, crease_dims_show(b->dims).text,
                           transposed ? " transposed" : "");
    crease_dims stack;
    crease_status status = crease_dims_broadcast(&stack, f[0].stack, f[1].stack, err);
    if (status != CREASE_OK)
        return status;
    crease_dims dims = stack;
    for (int side = 0; side < 2; side++)
        if (!f[side].is_vector)
            dims.axis[dims.rank++] = f[side].lines;

    crease_value made = {0};
    status = crease_lower_constant(&made, builder, dims, NULL, err);
    made.variable = a->variable || b->variable;
    if (status == CREASE_OK)
        status = fill_product(&made, builder, f, stack, err);
    return crease_value_deliver(result, builder, &made, status);
}

crease_status crease_lower_matmul(crease_value *result, crease_builder *builder,
                                  const crease_value *a, const crease_value *b, crease_error *err)
{
    return multiply(result, builder, a, b, false, err);
}

crease_status crease_lower_dense(crease_value *result, crease_builder *builder,
                                 const crease_value *x, const crease_value *weight, bool transposed,
                                 const crease_value *bias, crease_error *err)
{
    if (weight->dims.rank != 2)
        return crease_fail(err, CREASE_ESHAPE, "a weight of shape %s is not a matrix",
                           crease_dims_show(weight->dims).text);
    crease_value made = {0};
    crease_status status = multiply(&made, builder, x, weight, transposed, err);
    if (status == CREASE_OK)
        status =
            crease_lower_along(&made, builder, &made, CREASE_ADD, bias, made.dims.rank - 1, err);
    return crease_value_deliver(result, builder, &made, status);
}

crease_status crease_lower_mix(crease_value *result, crease_builder *builder, const crease_value *x,
                               int axis, slong count, crease_mixing_row *row, void *context,
                               crease_error *err)
{
    crease_dims dims = x->dims;
    slong length = dims.axis[axis], inner = crease_dims_product(dims, axis + 1, dims.rank);
    dims.axis[axis] = count;
    crease_value made = {0};
    crease_status status = crease_lower_constant(&made, builder, dims, NULL, err);
    made.variable = x->variable;
    crease_form form;
    crease_form_init(&form);
    for (slong i = 0; count > 0 && status == CREASE_OK && i < made.size; i++) {
        status = row(&form, i / inner % count, length, context);
        for (slong k = 0; k < form.length; k++)
            form.signal[k] = (i / inner / count * length + form.signal[k]) * inner + i % inner;
        if (status == CREASE_OK)
            status = crease_entry_combine(made.at + i, builder, &form, x->at, err);
    }
    crease_form_clear(&form);
    return crease_value_deliver(result, builder, &made, status);
}
