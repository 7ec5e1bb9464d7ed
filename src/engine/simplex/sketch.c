#include "engine/simplex/sketch.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "base/memory.h"

/* A row whose bound exceeds this share of its norm is better made from integers. */
#define WORST_ERROR 0x1p-38

/* In this range a product of two such numbers neither overflows nor underflows. */
static double round_in_range(const fmpq_t value)
{
    double rounded = crease_number_get_double(value);
    bool usual = fabs(rounded) > 0x1p-300 && fabs(rounded) < 0x1p300;
    return usual || fmpq_is_zero(value) ? rounded : NAN;
}

void crease_rounded_core_init(crease_rounded_core *rounded, const crease_net *core,
                              const crease_chart *chart)
{
    slong count = core->neurons, *start = crease_alloc(count + 1, sizeof(slong));
    for (slong i = 0; i < count; i++)
        start[i + 1] = start[i] + core->pre[i].length;
    *rounded = (crease_rounded_core){.core = core,
                                     .start = start,
                                     .weight = crease_alloc(start[count], sizeof(double)),
                                     .bias = crease_alloc(count, sizeof(double)),
                                     .slope = crease_alloc(count, sizeof(double)),
                                     .scale = crease_alloc(core->dim, sizeof(double))};
    for (slong i = 0; i < count; i++) {
        rounded->bias[i] = round_in_range(core->pre[i].bias);
        rounded->slope[i] = round_in_range(core->slope + i);
        for (slong k = 0; k < core->pre[i].length; k++)
            rounded->weight[start[i] + k] = round_in_range(core->pre[i].weight + k);
    }
    fmpq_t ratio;
    fmpq_init(ratio);
    for (slong j = 0; j < core->dim; j++) {
        fmpq_div(ratio, chart->image[j + 1].weight, chart->image[0].weight);
        rounded->scale[j] = round_in_range(ratio);
    }
    fmpq_clear(ratio);
}

void crease_rounded_core_clear(crease_rounded_core *rounded)
{
    flint_free(rounded->start);
    flint_free(rounded->weight);
    flint_free(rounded->bias);
    flint_free(rounded->slope);
    flint_free(rounded->scale);
}

void crease_sketch_init(crease_sketch *sketch, const crease_rounded_core *rounded)
{
    slong count = rounded->core->neurons, stride = (rounded->core->dim + LANES) / LANES * LANES;
    *sketch = (crease_sketch){.rounded = rounded,
                              .kernel = crease_best_tableau_kernel(),
                              .stride = stride,
                              .rows = crease_alloc(count * stride, sizeof(double)),
                              .norm = crease_alloc(count, sizeof(double)),
                              .error = crease_alloc(count, sizeof(double)),
                              .read = crease_alloc(count, sizeof(double *)),
                              .factors = crease_alloc(count, sizeof(double))};
}

void crease_sketch_clear(crease_sketch *sketch)
{
    flint_free(sketch->rows);
    flint_free(sketch->norm);
    flint_free(sketch->error);
    flint_free((void *)sketch->read);
    flint_free(sketch->factors);
}

/* With n terms, each meets three roundings in its factor and at most n + 2 in the sum. So the row
 * errs by about (n + 5) u mass, where mass is the sum of the terms' 1-norms, and we allow twice
 * that. The errors of the rows that are read come on top, times their factors. The last factor
 * covers the roundings of the bound itself, and 2^-900 all underflow. An overflow or a NaN reaches
 * the bound of every row that depends on it. */
void crease_sketch_row(crease_sketch *sketch, slong i, const int8_t *signs)
{
    const crease_rounded_core *rounded = sketch->rounded;
    const crease_form *form = rounded->core->pre + i;
    const double *weight = rounded->weight + rounded->start[i];
    slong dim = rounded->core->dim, count = 0, inputs = form->length;
    double mass = fabs(rounded->bias[i]), inherited = 0, norm = 0;
    for (; inputs > 0 && form->signal[inputs - 1] >= dim; inputs--) {
        slong source = form->signal[inputs - 1] - dim;
        const double gains[] = {rounded->slope[source], 1};
        sketch->factors[count] = weight[inputs - 1] * gains[signs[source] > 0];
        sketch->read[count] = sketch->rows + source * sketch->stride;
        mass += fabs(sketch->factors[count]) * sketch->norm[source];
        inherited += fabs(sketch->factors[count]) * sketch->error[source];
        count += sketch->factors[count] != 0;
    }
    double *row = sketch->rows + i * sketch->stride;
    sketch->kernel->add_rows(row, sketch->stride, sketch->read, sketch->factors, count);
    row[0] += rounded->bias[i];
    for (slong k = 0; k < inputs; k++) {
        double term = weight[k] * rounded->scale[form->signal[k]];
        row[1 + form->signal[k]] += term;
        mass += fabs(term);
    }
    for (slong j = 0; j <= dim; j++)
        norm += fabs(row[j]);
    sketch->norm[i] = norm;
    sketch->error[i] =
        (inherited + (double)(count + 5) * DBL_EPSILON * mass) * (1 + 0x1p-20) + 0x1p-900;
}

bool crease_sketch_rough(crease_rough *row, const crease_sketch *sketch, slong i)
{
    slong dim = sketch->rounded->core->dim + 1;
    const double *entries = sketch->rows + i * sketch->stride;
    double norm = sketch->norm[i], error = sketch->error[i];
    if (!(norm > 0x1p-90 && norm < 0x1p900 && error < WORST_ERROR * norm &&
          fabs(entries[0]) < norm * (1 - 0x1p-20)))
        return false;
    row->entry[0] = 0;
    memcpy(row->entry + 1, entries, (size_t)dim * sizeof(double));
    row->error = error;
    crease_rough_normalise(row, dim);
    return true;
}
