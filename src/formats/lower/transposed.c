/* A transposed convolution is a plain one, of the input spread out by the strides with zeros, and
 * with the kernel reversed and its channels and filters exchanged. */
#include "formats/lower/entries.h"

#include "base/fail.h"

typedef struct {
    crease_dims input, spread, kernel;
    crease_window window;
    slong groups;
} plan;

static slong reach(const plan *p, int k)
{
    return (p->kernel.axis[k] - 1) * p->window.axis[k].dilation;
}

static slong spread_source(slong index, const void *context)
{
    const plan *p = context;
    slong source = index / crease_dims_product(p->spread, 2, p->spread.rank);
    for (int k = 2; k < p->input.rank; k++) {
        slong at =
            crease_dims_position(p->spread, k, index) - reach(p, k) + p->window.axis[k].before;
        slong stride = p->window.axis[k].stride;
        if (at < 0 || at % stride || at / stride >= p->input.axis[k])
            return -1;
        source = source * p->input.axis[k] + at / stride;
    }
    return source;
}

static slong kernel_source(slong index, const void *context)
{
    const plan *p = context;
    slong cells = crease_dims_product(p->kernel, 2, p->kernel.rank);
    slong channels = p->kernel.axis[0] / p->groups, filters = p->kernel.axis[1];
    slong filter = index / cells / channels;
    slong channel = filter / filters * channels + index / cells % channels;
    return (channel * filters + filter % filters) * cells + cells - 1 - index % cells;
}

crease_status crease_lower_conv_transpose(crease_value *result, crease_builder *builder,
                                          const crease_value *x, const crease_value *kernel,
                                          const crease_value *bias, crease_window window,
                                          slong groups, crease_error *err)
{
    plan p = {x->dims, x->dims, kernel->dims, window, groups};
    if (x->dims.rank < 3 || p.kernel.rank != x->dims.rank || groups < 1 || kernel->size == 0 ||
        p.kernel.axis[0] != x->dims.axis[1] || p.kernel.axis[0] % groups)
        return crease_fail(err, CREASE_ESHAPE, "a kernel of shape %s in %ld groups does not fit %s",
                           crease_dims_show(p.kernel).text, groups, crease_dims_show(x->dims).text);
    crease_window plain = crease_window_unit();
    for (int k = 2; k < x->dims.rank; k++) {
        plain.axis[k].dilation = window.axis[k].dilation;
        p.spread.axis[k] = (x->dims.axis[k] - 1) * window.axis[k].stride + 1 + 2 * reach(&p, k) -
                           window.axis[k].before - window.axis[k].after;
    }
    crease_dims turned_dims = p.kernel;
    turned_dims.axis[0] = p.kernel.axis[1] * groups;
    turned_dims.axis[1] = p.kernel.axis[0] / groups;

    crease_value spread = {0}, turned = {0};
    crease_status status = crease_lower_pick(&spread, builder, x, p.spread, spread_source, &p, err);
    if (status == CREASE_OK)
        status = crease_lower_pick(&turned, builder, kernel, turned_dims, kernel_source, &p, err);
    if (status == CREASE_OK)
        status = crease_lower_conv(result, builder, &spread, &turned, bias, plain, groups, err);
    crease_value_release(&spread, builder);
    crease_value_release(&turned, builder);
    return status;
}
