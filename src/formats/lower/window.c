/* Sliding windows: convolutions and pools. */
#include "formats/lower/entries.h"

#include "base/fail.h"
#include "base/memory.h"

/* What a cell of a window holds where it is not an entry of the tensor. */
enum { PADDING = -1, OVERHANG = -2 };

/* A window with its padding settled, the shape of its positions, and its number of cells. */
typedef struct {
    crease_window window;
    crease_dims data, positions;
    slong count, cells;
} sweep;

crease_window crease_window_unit(void)
{
    crease_window window = {0};
    for (int k = 0; k < CREASE_LOWER_MAX_RANK; k++)
        window.axis[k].size = window.axis[k].stride = window.axis[k].dilation = 1;
    return window;
}

static crease_status plan_axis(sweep *s, int k, crease_error *err)
{
    slong *before = &s->window.axis[k].before, *after = &s->window.axis[k].after;
    slong size = s->window.axis[k].size, stride = s->window.axis[k].stride;
    slong dilation = s->window.axis[k].dilation, length = s->data.axis[k];
    if (!crease_lower_in_range(size, 1) || !crease_lower_in_range(stride, 1) ||
        !crease_lower_in_range(dilation, 1) || !crease_lower_in_range(*before, 0) ||
        !crease_lower_in_range(*after, 0))
        return crease_fail(err, CREASE_ESHAPE,
                           "the window's size, stride, dilation or padding on axis %d is out of "
                           "range",
                           k);
    slong span = (size - 1) * dilation + 1;
    if (s->window.padding != CREASE_PAD_GIVEN) {
        slong total = FLINT_MAX(0, (length - 1) / stride * stride + span - length);
        *before = (total + (s->window.padding == CREASE_PAD_SAME_LOWER)) / 2;
        *after = total - *before;
    }
    slong room = *before + length + *after - span + (s->window.ceil_mode ? stride - 1 : 0);
    if (length == 0 || room < 0)
        return crease_fail(err, CREASE_ESHAPE, "a window of %ld does not fit axis %d of %s", span,
                           k, crease_dims_show(s->data).text);
    slong last = room / stride;
    if (s->window.ceil_mode && last * stride >= *before + length)
        last--;
    s->positions.axis[k] = last + 1;
    return CREASE_OK;
}

static crease_status plan(sweep *s, crease_dims data, crease_window window, crease_error *err)
{
    *s = (sweep){.window = window, .data = data, .positions = data};
    crease_dims sizes = data;
    crease_status status = CREASE_OK;
    for (int k = 0; status == CREASE_OK && k < data.rank; k++) {
        sizes.axis[k] = window.axis[k].size;
        status = plan_axis(s, k, err);
    }
    if (status == CREASE_OK)
        status = crease_dims_size(&s->cells, sizes, err);
    if (status == CREASE_OK)
        status = crease_dims_size(&s->count, s->positions, err);
    return status;
}

/* The entry under a cell of the window at a position, both in C order. Entries increase with the
 * cell. */
static slong entry_under(const sweep *s, slong position, slong cell)
{
    slong entry = 0, step = 1;
    bool padding = false;
    for (int k = s->data.rank - 1; k >= 0; k--) {
        slong at = position % s->positions.axis[k] * s->window.axis[k].stride +
                   cell % s->window.axis[k].size * s->window.axis[k].dilation -
                   s->window.axis[k].before;
        if (at >= s->data.axis[k] + s->window.axis[k].after)
            return OVERHANG;
        if (at < 0 || at >= s->data.axis[k])
            padding = true;
        else
            entry += at * step;
        step *= s->data.axis[k];
        position /= s->positions.axis[k];
        cell /= s->window.axis[k].size;
    }
    return padding ? PADDING : entry;
}

/* The window spans one group of channels, so its positions are [batch, groups, space...]. */
static crease_status convolve(crease_value *made, crease_builder *builder, const crease_value *x,
                              const crease_value *kernel, const sweep *s, crease_error *err)
{
    slong space = crease_dims_product(s->positions, 2, s->positions.rank);
    slong filters = kernel->dims.axis[0], per_group = filters / s->positions.axis[1];
    crease_form row;
    crease_form_init(&row);
    crease_status status = crease_builder_spend(builder, 0, made->size * s->cells, err);
    for (slong i = 0; status == CREASE_OK && i < made->size; i++) {
        const crease_form *weights = kernel->at + i / space % filters * s->cells;
        slong position = i / space / per_group * space + i % space;
        for (slong cell = 0; cell < s->cells; cell++) {
            slong entry = entry_under(s, position, cell);
            if (entry >= 0)
                crease_form_push(&row, entry, weights[cell].bias);
        }
        status = crease_entry_combine(made->at + i, builder, &row, x->at, err);
    }
    crease_form_clear(&row);
    return status;
}

crease_status crease_lower_conv(crease_value *result, crease_builder *builder,
                                const crease_value *x, const crease_value *kernel,
                                const crease_value *bias, crease_window window, slong groups,
                                crease_error *err)
{
    const crease_dims *sizes = &kernel->dims;
    if (kernel->variable)
        return crease_fail(err, CREASE_EUNSUPPORTED, "the kernel depends on the input");
    if (x->dims.rank < 3 || sizes->rank != x->dims.rank || !crease_lower_in_range(groups, 1) ||
        kernel->size == 0 || sizes->axis[0] % groups || sizes->axis[1] * groups != x->dims.axis[1])
        return crease_fail(err, CREASE_ESHAPE, "a kernel of shape %s in %ld groups does not fit %s",
                           crease_dims_show(*sizes).text, groups, crease_dims_show(x->dims).text);
    for (int k = 1; k < sizes->rank; k++)
        window.axis[k].size = sizes->axis[k];
    window.axis[1].stride = sizes->axis[1];

    sweep s;
    crease_status status = plan(&s, x->dims, window, err);
    if (status != CREASE_OK)
        return status;
    crease_dims dims = s.positions;
    dims.axis[1] = sizes->axis[0];
    crease_value made = {0};
    status = crease_lower_constant(&made, builder, dims, NULL, err);
    made.variable = x->variable;
    if (status == CREASE_OK)
        status = convolve(&made, builder, x, kernel, &s, err);
    if (status == CREASE_OK)
        status = crease_lower_along(&made, builder, &made, CREASE_ADD, bias, 1, err);
    return crease_value_deliver(result, builder, &made, status);
}

/* The members of each window: window w has members[w * cells + k] for k < count[w]. */
typedef struct {
    slong windows, cells;
    slong *members, *count, *padding;
} roster;

static crease_status fill_roster(roster *r, const sweep *s, crease_pool pool, crease_error *err)
{
    for (slong w = 0; w < r->windows; w++) {
        for (slong cell = 0; cell < r->cells; cell++) {
            slong entry = entry_under(s, w, cell);
            if (entry >= 0)
                r->members[w * r->cells + r->count[w]++] = entry;
            r->padding[w] += entry == PADDING && pool == CREASE_POOL_PADDED_MEAN;
        }
        if (r->count[w] + r->padding[w] == 0)
            return crease_fail(err, CREASE_ESHAPE, "a window covers nothing but padding");
    }
    return CREASE_OK;
}

static crease_status add_up(crease_value *made, crease_builder *builder, const crease_value *x,
                            const roster *r, bool mean, crease_error *err)
{
    crease_form row;
    crease_form_init(&row);
    crease_status status =
        crease_lower_constant(made, builder, (crease_dims){1, {r->windows}}, NULL, err);
    made->variable = x->variable;
    for (slong w = 0; status == CREASE_OK && w < r->windows; w++) {
        const fmpq share = {1, mean ? r->count[w] + r->padding[w] : 1};
        for (slong k = 0; k < r->count[w]; k++)
            crease_form_push(&row, r->members[w * r->cells + k], &share);
        status = crease_entry_combine(made->at + w, builder, &row, x->at, err);
    }
    crease_form_clear(&row);
    return status;
}

/* Pairs off the members of each window into left and right, and returns the number of pairs. The
 * winner of pair p takes their place as member `first + p`; an odd member out stays. */
static slong pair_off(slong *left, slong *right, roster *r, slong first)
{
    slong pairs = 0;
    for (slong w = 0; w < r->windows; w++) {
        slong *members = r->members + w * r->cells, count = r->count[w];
        for (slong k = 0; k + 1 < count; k += 2, pairs++) {
            left[pairs] = members[k];
            right[pairs] = members[k + 1];
            members[k / 2] = first + pairs;
        }
        if (count % 2)
            members[count / 2] = members[count - 1];
        r->count[w] = (count + 1) / 2;
    }
    return pairs;
}

static crease_status knock_out(crease_value *field, crease_builder *builder, const crease_value *x,
                               roster *r, bool larger, const char *origin, crease_error *err)
{
    slong most = r->windows * (r->cells / 2), pairs;
    slong *left = crease_alloc(2 * most, sizeof(slong)), *right = left + most;
    crease_value a = {0}, b = {0};
    crease_status status =
        crease_lower_reshape(field, builder, x, (crease_dims){1, {x->size}}, err);
    while (status == CREASE_OK && (pairs = pair_off(left, right, r, field->size)) > 0) {
        status = crease_lower_take(&a, builder, field, 0, left, pairs, NULL, err);
        if (status == CREASE_OK)
            status = crease_lower_take(&b, builder, field, 0, right, pairs, NULL, err);
        if (status == CREASE_OK)
            status = crease_lower_extreme(&a, builder, &a, &b, larger, origin, err);
        if (status == CREASE_OK)
            status =
                crease_lower_concat(field, builder, (const crease_value *[]){field, &a}, 2, 0, err);
    }
    for (slong w = 0; w < r->windows; w++)
        r->members[w] = r->members[w * r->cells];
    if (status == CREASE_OK)
        status = crease_lower_take(field, builder, field, 0, r->members, r->windows, NULL, err);
    crease_value_release(&a, builder);
    crease_value_release(&b, builder);
    flint_free(left);
    return status;
}

crease_status crease_lower_pool(crease_value *result, crease_builder *builder,
                                const crease_value *x, crease_pool pool, crease_window window,
                                const char *origin, crease_error *err)
{
    sweep s;
    crease_status status = plan(&s, x->dims, window, err);
    if (status == CREASE_OK)
        status = crease_builder_spend(builder, 2 * s.count * (s.cells + 1) * (slong)sizeof(slong),
                                      s.count * s.cells, err);
    if (status != CREASE_OK)
        return status;
    slong *room = crease_alloc(s.count * (s.cells + 2), sizeof(slong));
    roster r = {s.count, s.cells, room + 2 * s.count, room, room + s.count};
    crease_value made = {0};
    status = fill_roster(&r, &s, pool, err);
    if (status == CREASE_OK && (pool == CREASE_POOL_MAX || pool == CREASE_POOL_MIN))
        status = knock_out(&made, builder, x, &r, pool == CREASE_POOL_MAX, origin, err);
    else if (status == CREASE_OK)
        status = add_up(&made, builder, x, &r, pool != CREASE_POOL_SUM, err);
    made.dims = s.positions;
    flint_free(room);
    return crease_value_deliver(result, builder, &made, status);
}
