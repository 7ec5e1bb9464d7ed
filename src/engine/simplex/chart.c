#include "engine/simplex/chart.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include <flint/fmpz_vec.h>

#include "base/memory.h"

/* Within 2u of value * 2^-shift, or within 2^-1000 if that is tiny. It must not be huge. */
static double shifted_double(const fmpz_t value, slong shift)
{
    slong exponent;
    double mantissa = fmpz_get_d_2exp(&exponent, value);
    return exponent - shift < -1000 ? 0 : ldexp(mantissa, (int)(exponent - shift));
}

static void round_image(crease_chart *chart, slong k)
{
    const crease_form *form = chart->image + k;
    fmpz_t norm, size;
    fmpz_init(norm);
    fmpz_init(size);
    for (slong term = 0; term < form->length; term++) {
        fmpz_abs(size, fmpq_numref(form->weight + term));
        fmpz_add(norm, norm, size);
    }
    chart->shift[k] = (slong)fmpz_bits(norm);
    chart->rough[k] = crease_alloc(form->length, sizeof(double));
    for (slong term = 0; term < form->length; term++)
        chart->rough[k][term] = shifted_double(fmpq_numref(form->weight + term), chart->shift[k]);
    fmpz_clear(norm);
    fmpz_clear(size);
}

static void set_image(crease_chart *chart, const crease_form *projection)
{
    slong count = chart->rank + 1;
    chart->image = crease_forms_new(count);
    chart->rough = crease_alloc(count, sizeof(double *));
    chart->shift = crease_alloc(count, sizeof(slong));
    fmpz_t unit;
    fmpz_init_set_ui(unit, 1);
    for (slong k = 0; k < count; k++) {
        crease_form_substitute(chart->image + k, projection + k, chart->lift);
        for (slong term = 0; term < chart->image[k].length; term++)
            fmpz_lcm(unit, unit, fmpq_denref(chart->image[k].weight + term));
    }
    for (slong k = 0; k < count; k++) {
        for (slong term = 0; term < chart->image[k].length; term++)
            fmpq_mul_fmpz(chart->image[k].weight + term, chart->image[k].weight + term, unit);
        round_image(chart, k);
    }
    fmpz_clear(unit);
}

static slong binary_exponent(const fmpq_t value)
{
    return (slong)fmpz_bits(fmpq_numref(value)) - (slong)fmpz_bits(fmpq_denref(value));
}

void crease_chart_init_whole(crease_chart *chart, const crease_net *net, const slong *kept,
                             const crease_form *projection, slong rank)
{
    *chart = (crease_chart){
        .dim = rank + 1, .inputs = net->dim, .rank = rank, .lift = crease_forms_new(net->dim + 1)};
    slong *sum = crease_alloc(net->dim + 1, sizeof(slong));
    slong *count = crease_alloc(net->dim + 1, sizeof(slong));
    for (slong i = 0; net->layers > 0 && i < net->first[1]; i++) {
        const crease_form *form = net->pre + i;
        for (slong term = -1; term < form->length; term++) {
            const fmpq *weight = term < 0 ? form->bias : form->weight + term;
            slong place = term < 0 ? 0 : form->signal[term] + 1;
            if (!fmpq_is_zero(weight)) {
                sum[place] += binary_exponent(weight);
                count[place]++;
            }
        }
    }
    fmpq_t scale;
    fmpq_init(scale);
    for (slong k = 0; k <= rank; k++) {
        slong place = k ? kept[k - 1] + 1 : 0, mean = sum[place] / FLINT_MAX(count[place], 1);
        fmpq_one(scale);
        fmpq_mul_2exp(scale, scale, (ulong)FLINT_MAX(-mean, 0));
        fmpq_div_2exp(scale, scale, (ulong)FLINT_MAX(mean, 0));
        crease_form_push(chart->lift + place, k, scale);
    }
    fmpq_clear(scale);
    flint_free(sum);
    flint_free(count);
    set_image(chart, projection);
}

/* For each input, 1 + the first-layer neuron in which it has the largest share, with the sign of
 * its weight there; 0 if none reads it. */
static slong *leading_neurons(const crease_net *net)
{
    slong *leader = crease_alloc(net->dim, sizeof(slong));
    double *best = crease_alloc(net->dim, sizeof(double));
    for (slong i = 0; i < net->first[1]; i++) {
        const crease_form *form = net->pre + i;
        double norm = 0;
        for (slong term = 0; term < form->length; term++)
            norm += fabs(crease_number_get_double(form->weight + term));
        for (slong term = 0; term < form->length; term++) {
            double share = crease_number_get_double(form->weight + term) / norm;
            if (fabs(share) > best[form->signal[term]]) {
                best[form->signal[term]] = fabs(share);
                leader[form->signal[term]] = share > 0 ? i + 1 : -i - 1;
            }
        }
    }
    flint_free(best);
    return leader;
}

/* w = 2 z_0, and w x_j = (low + high) z_0 + (high - low) / 2 * z_j. */
void crease_chart_init_box(crease_chart *chart, const crease_net *net, const crease_box *box,
                           bool coarse, const crease_form *projection, slong rank)
{
    *chart = (crease_chart){.dim = 1 + (coarse ? net->first[1] : net->dim),
                            .inputs = net->dim,
                            .rank = rank,
                            .boxed = true,
                            .lift = crease_forms_new(net->dim + 1)};
    slong *leader = coarse ? leading_neurons(net) : NULL;
    fmpq_t weight;
    fmpq_init(weight);
    fmpq_set_si(weight, 2, 1);
    crease_form_push(chart->lift, 0, weight);
    for (slong j = 0; j < net->dim; j++) {
        slong column = leader ? leader[j] : j + 1;
        fmpq_add(weight, box->low + j, box->high + j);
        crease_form_push(chart->lift + j + 1, 0, weight);
        fmpq_sub(weight, box->high + j, box->low + j);
        fmpq_div_2exp(weight, weight, 1);
        if (column < 0)
            fmpq_neg(weight, weight);
        if (column)
            crease_form_push(chart->lift + j + 1, FLINT_ABS(column), weight);
    }
    fmpq_clear(weight);
    flint_free(leader);
    set_image(chart, projection);
}

void crease_chart_clear(crease_chart *chart)
{
    for (slong k = 0; k <= chart->rank; k++)
        flint_free(chart->rough[k]);
    flint_free(chart->rough);
    flint_free(chart->shift);
    crease_forms_free(chart->lift, chart->inputs + 1);
    crease_forms_free(chart->image, chart->rank + 1);
}

void crease_chart_exact_row(fmpz *row, const crease_chart *chart, const fmpz *core_row, int sign)
{
    _fmpz_vec_zero(row, chart->dim + 1);
    for (slong k = 0; k <= chart->rank; k++) {
        const crease_form *form = chart->image + k;
        for (slong term = 0; term < form->length; term++)
            fmpz_addmul(row + 1 + form->signal[term], core_row + k,
                        fmpq_numref(form->weight + term));
    }
    fmpz_t content;
    fmpz_init(content);
    _fmpz_vec_content(content, row, chart->dim + 1);
    fmpz_mul_si(content, content, sign);
    if (!fmpz_is_zero(content))
        _fmpz_vec_scalar_divexact_fmpz(row, row, chart->dim + 1, content);
    fmpz_clear(content);
}

/* A term meets two truncations (2u each), a product and at most `rank` sums. Each image has 1-norm
 * below 1, so the row errs by about (rank + 5) u mass, where mass is the sum of the factors' sizes.
 * We allow over twice that. As mass >= 1/2, the excess covers all underflow. */
void crease_chart_rough_row(crease_rough *row, const crease_chart *chart, const fmpz *core_row,
                            int sign)
{
    slong top = 0;
    for (slong k = 0; k <= chart->rank; k++)
        if (!fmpz_is_zero(core_row + k))
            top = FLINT_MAX(top, (slong)fmpz_bits(core_row + k) + chart->shift[k]);
    memset(row->entry, 0, (size_t)(chart->dim + 1) * sizeof(double));
    double mass = 0;
    for (slong k = 0; k <= chart->rank; k++) {
        const crease_form *form = chart->image + k;
        double factor = sign * shifted_double(core_row + k, top - chart->shift[k]);
        mass += fabs(factor);
        for (slong term = 0; factor != 0 && term < form->length; term++)
            row->entry[1 + form->signal[term]] += factor * chart->rough[k][term];
    }
    row->error = (double)(chart->rank + 6) * DBL_EPSILON * mass;
    crease_rough_normalise(row, chart->dim);
}

void crease_chart_point(fmpq *x, const crease_chart *chart, const fmpq *z)
{
    fmpq_t w;
    fmpq_init(w);
    crease_form_eval(w, chart->lift, z);
    for (slong j = 0; j < chart->inputs; j++) {
        crease_form_eval(x + j, chart->lift + j + 1, z);
        fmpq_div(x + j, x + j, w);
    }
    fmpq_clear(w);
}
