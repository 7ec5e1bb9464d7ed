/* The operations that make neurons. */
#include "formats/lower/entries.h"

#include "base/fail.h"
#include "base/memory.h"

static crease_status bend_constant(crease_value *result, crease_builder *builder,
                                   const crease_value *x, const fmpq *slopes, crease_error *err)
{
    const fmpq one = {1, 1};
    crease_value made = {0};
    crease_form row;
    crease_form_init(&row);
    crease_status status = crease_lower_constant(&made, builder, x->dims, NULL, err);
    for (slong i = 0; status == CREASE_OK && i < made.size; i++) {
        crease_form_push(&row, i, fmpq_sgn(x->at[i].bias) > 0 ? &one : slopes + i);
        status = crease_entry_combine(made.at + i, builder, &row, x->at, err);
    }
    crease_form_clear(&row);
    return crease_value_deliver(result, builder, &made, status);
}

static crease_status add_neurons(crease_value *result, crease_builder *builder,
                                 const crease_value *x, const fmpq *slopes, const char *origin,
                                 crease_error *err)
{
    slong first = builder->net.dim + builder->net.neurons;
    crease_status status = crease_builder_spend(builder, crease_value_bytes(x), 0, err);
    if (status == CREASE_OK)
        status = crease_net_add_layer(&builder->net, x->at, slopes, x->size, origin, err);
    if (status == CREASE_OK)
        status = crease_lower_signals(result, builder, x->dims, first, err);
    return status;
}

crease_status crease_lower_slopes(crease_value *result, crease_builder *builder,
                                  const crease_value *x, const crease_value *slopes,
                                  const char *origin, crease_error *err)
{
    if (slopes->variable)
        return crease_fail(err, CREASE_EUNSUPPORTED, "the slope depends on the input");
    if (!crease_dims_spreads(slopes->dims, x->dims))
        return crease_fail(err, CREASE_ESHAPE, "slopes of shape %s do not fit %s",
                           crease_dims_show(slopes->dims).text, crease_dims_show(x->dims).text);
    fmpq *borrowed = crease_alloc(x->size, sizeof(fmpq));
    for (slong i = 0; i < x->size; i++)
        borrowed[i] = *slopes->at[crease_dims_source(slopes->dims, x->dims, i)].bias;
    crease_status status = x->variable ? add_neurons(result, builder, x, borrowed, origin, err)
                                       : bend_constant(result, builder, x, borrowed, err);
    flint_free(borrowed);
    return status;
}

crease_status crease_lower_slope(crease_value *result, crease_builder *builder,
                                 const crease_value *x, const fmpq *slope, const char *origin,
                                 crease_error *err)
{
    crease_form entry = {.bias = {slope ? *slope : (fmpq){0, 1}}};
    const crease_value scalar = {.size = 1, .at = &entry};
    return crease_lower_slopes(result, builder, x, &scalar, origin, err);
}

crease_status crease_lower_extreme(crease_value *result, crease_builder *builder,
                                   const crease_value *a, const crease_value *b, bool larger,
                                   const char *origin, crease_error *err)
{
    if (b->variable && !a->variable)
        return crease_lower_extreme(result, builder, b, a, larger, origin, err);
    crease_value excess = {0};
    crease_status status = crease_lower_arithmetic(&excess, builder, a, CREASE_SUBTRACT, b, err);
    if (status == CREASE_OK)
        status = crease_lower_slope(&excess, builder, &excess, NULL, origin, err);
    if (status == CREASE_OK)
        status = crease_lower_arithmetic(result, builder, larger ? b : a,
                                         larger ? CREASE_ADD : CREASE_SUBTRACT, &excess, err);
    crease_value_release(&excess, builder);
    return status;
}

/* Each sample of a batch gets its neurons together: those of the lower bound, then the upper. */
static crease_status clip_between(crease_value *result, crease_builder *builder,
                                  const crease_value *x, const fmpq bounds[2], const char *origin,
                                  crease_error *err)
{
    slong samples = x->size % builder->samples == 0 ? builder->samples : 1;
    crease_value rows = *x, ends = {0}, made = {0}, signs = {0};
    rows.dims = (crease_dims){3, {samples, 1, x->size / samples}};
    const fmpq difference[2] = {{1, 1}, {-1, 1}};

    crease_status status =
        crease_lower_constant(&ends, builder, (crease_dims){2, {2, 1}}, bounds, err);
    if (status == CREASE_OK)
        status = crease_lower_constant(&signs, builder, (crease_dims){1, {2}}, difference, err);
    if (status == CREASE_OK)
        status = crease_lower_arithmetic(&made, builder, &rows, CREASE_SUBTRACT, &ends, err);
    if (status == CREASE_OK)
        status = crease_lower_slope(&made, builder, &made, NULL, origin, err);
    if (status == CREASE_OK)
        status = crease_lower_matmul(&made, builder, &signs, &made, err);
    if (status == CREASE_OK)
        status = crease_lower_scalar(&made, builder, &made, CREASE_ADD, bounds, err);
    if (status == CREASE_OK)
        status = crease_lower_reshape(&made, builder, &made, x->dims, err);
    crease_value_release(&ends, builder);
    crease_value_release(&signs, builder);
    return crease_value_deliver(result, builder, &made, status);
}

crease_status crease_lower_clip(crease_value *result, crease_builder *builder,
                                const crease_value *x, const fmpq *low, const fmpq *high,
                                const char *origin, crease_error *err)
{
    if (low && high && fmpq_cmp(low, high) > 0)
        return crease_fail(err, CREASE_EINPUT, "the lower bound is above the upper bound");
    if (low && high)
        return clip_between(result, builder, x, (const fmpq[]){*low, *high}, origin, err);
    if (!low && !high)
        return crease_lower_reshape(result, builder, x, x->dims, err);
    crease_form entry = {.bias = {low ? *low : *high}};
    const crease_value bound = {.size = 1, .at = &entry};
    return crease_lower_extreme(result, builder, x, &bound, low != NULL, origin, err);
}
