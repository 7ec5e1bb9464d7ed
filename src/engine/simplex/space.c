#include "engine/simplex/space.h"

#include <flint/fmpq_vec.h>
#include <flint/fmpz_mat.h>
#include <flint/fmpz_vec.h>
#include <flint/nmod_mat.h>

#include "base/memory.h"
#include "network/restrict.h"

static bool reads_inputs(const crease_net *net, slong i)
{
    return net->pre[i].length > 0 && net->pre[i].signal[0] < net->dim;
}

/* Initialises a row for each neuron that reads inputs, with its weights on them. */
static void input_weights(fmpz_mat_t weights, const crease_row_maker *maker)
{
    const crease_net *net = maker->net;
    slong count = 0;
    for (slong i = 0; i < net->neurons; i++)
        count += reads_inputs(net, i);
    fmpz_mat_init(weights, count, net->dim);
    for (slong i = 0, row = 0; i < net->neurons; row += reads_inputs(net, i++))
        for (slong k = 0; k < net->pre[i].length && net->pre[i].signal[k] < net->dim; k++)
            fmpz_set(fmpz_mat_entry(weights, row, net->pre[i].signal[k]),
                     maker->on + maker->start[i] + k);
}

/* Columns that are independent modulo a prime are independent, which settles a full rank. */
static slong modular_pivots(slong *kept, const fmpz_mat_t weights)
{
    nmod_mat_t residues;
    nmod_mat_init(residues, fmpz_mat_nrows(weights), fmpz_mat_ncols(weights), 2147483647);
    fmpz_mat_get_nmod_mat(residues, weights);
    slong rank = nmod_mat_rref(residues);
    for (slong k = 0, j = 0; k < rank; kept[k++] = j)
        while (nmod_mat_get_entry(residues, k, j) == 0)
            j++;
    nmod_mat_clear(residues);
    return rank;
}

static void start_projection(crease_space *space, slong rank)
{
    space->rank = rank;
    space->projection = crease_forms_new(rank + 1);
    crease_form_push(space->projection, 0, &(const fmpq){1, 1});
}

/* The core's inputs are the kept ones. On R^d, or if all are kept, the others can stay at 0. */
static void project_on_kept(crease_space *space, const slong *kept, slong rank)
{
    start_projection(space, rank);
    for (slong k = 0; k < rank; k++)
        crease_form_push(space->projection + k + 1, kept[k] + 1, &(const fmpq){1, 1});
}

/* The core's inputs are the rows of the weights' echelon form, whose pivots are kept. */
static void project_on_echelon(crease_space *space, slong *kept, fmpz_mat_t weights)
{
    fmpq_t weight;
    fmpz_t denominator;
    fmpq_init(weight);
    fmpz_init(denominator);
    start_projection(space, fmpz_mat_rref(weights, denominator, weights));
    for (slong k = 0; k < space->rank; k++) {
        crease_form *form = space->projection + k + 1;
        for (slong j = 0; j < space->net->dim; j++) {
            fmpq_set_fmpz_frac(weight, fmpz_mat_entry(weights, k, j), denominator);
            crease_form_push(form, j + 1, weight);
        }
        kept[k] = form->signal[0] - 1;
    }
    fmpq_clear(weight);
    fmpz_clear(denominator);
}

static void core_on_kept(crease_space *space, const slong *kept)
{
    crease_form *inputs = crease_forms_new(space->net->dim);
    for (slong k = 0; k < space->rank; k++)
        crease_form_push(inputs + kept[k], k, &(const fmpq){1, 1});
    crease_net_init(&space->core, 0);
    crease_net_compose(&space->core, space->net, inputs, space->rank);
    crease_forms_free(inputs, space->net->dim);
}

/* The core's inputs are what each neuron reads of x, which must be independent. This spares the
 * echelon form, whose numbers are `rank` times as long as the weights. */
static void core_on_readings(crease_space *space, slong rank)
{
    const crease_net *net = space->net;
    start_projection(space, rank);
    crease_form *pre = crease_forms_new(net->neurons);
    for (slong i = 0, input = 0; i < net->neurons; input += reads_inputs(net, i++)) {
        const crease_form *form = net->pre + i;
        fmpq_set(pre[i].bias, form->bias);
        if (reads_inputs(net, i))
            crease_form_push(pre + i, input, &(const fmpq){1, 1});
        for (slong k = 0; k < form->length; k++) {
            slong signal = form->signal[k];
            if (signal < net->dim)
                crease_form_push(space->projection + input + 1, signal + 1, form->weight + k);
            else
                crease_form_push(pre + i, signal - net->dim + rank, form->weight + k);
        }
    }
    crease_net_init(&space->core, rank);
    for (slong l = 0; l < net->layers; l++)
        crease_net_add_layer(&space->core, pre + net->first[l], net->slope + net->first[l],
                             crease_net_width(net, l), NULL, NULL);
    crease_forms_free(pre, net->neurons);
}

/* Sets the rank, the projection and the core, and lists inputs on which the rank is attained. */
static void make_core(crease_space *space, slong *kept)
{
    fmpz_mat_t weights;
    input_weights(weights, &space->maker);
    slong rank = modular_pivots(kept, weights);
    bool independent = rank == fmpz_mat_nrows(weights), all_kept = rank == space->net->dim;
    if (independent && !all_kept && space->box) {
        core_on_readings(space, rank);
    } else {
        if (independent || all_kept)
            project_on_kept(space, kept, rank);
        else
            project_on_echelon(space, kept, weights);
        core_on_kept(space, kept);
    }
    fmpz_mat_clear(weights);
    crease_row_maker_init(&space->core_maker, &space->core);
}

crease_space *crease_space_new(const crease_net *net, const crease_box *box)
{
    crease_space *space = crease_alloc(1, sizeof *space);
    space->net = net;
    space->box = box;
    crease_row_maker_init(&space->maker, net);
    slong *kept = crease_alloc(net->dim, sizeof(slong));
    make_core(space, kept);

    space->wide = box && net->layers > 0 && net->first[1] <= 64 && net->dim >= 8 * net->first[1];
    space->chart_count = space->wide ? CREASE_CHARTS : 1;
    for (int c = 0; c < space->chart_count; c++) {
        if (box && c != CREASE_CHART_OUTER)
            crease_chart_init_box(space->charts + c, net, box, c == CREASE_CHART_INNER,
                                  space->projection, space->rank);
        else
            crease_chart_init_whole(space->charts + c, net, kept, space->projection, space->rank);
    }
    flint_free(kept);
    return space;
}

void crease_space_free(crease_space *space)
{
    if (!space)
        return;
    for (int c = 0; c < space->chart_count; c++)
        crease_chart_clear(space->charts + c);
    crease_row_maker_clear(&space->maker);
    crease_row_maker_clear(&space->core_maker);
    crease_net_clear(&space->core);
    crease_forms_free(space->projection, space->rank + 1);
    flint_free(space);
}

void crease_row_product(fmpz *values, const crease_row_maker *maker, slong i, const int8_t *signs,
                        const fmpz *vector)
{
    const crease_form *form = maker->net->pre + i;
    fmpz_mul(values + i, maker->bias + i, vector);
    for (slong k = 0, term = maker->start[i]; k < form->length; k++, term++) {
        slong source = form->signal[k] - maker->net->dim;
        if (source < 0)
            fmpz_addmul(values + i, maker->on + term, vector + 1 + form->signal[k]);
        else
            fmpz_addmul(values + i, (signs[source] > 0 ? maker->on : maker->off) + term,
                        values + source);
    }
}

void crease_signs_at(int8_t *signs, const crease_row_maker *maker, const fmpq *point)
{
    const crease_net *net = maker->net;
    fmpz *vector = crease_integers_new(net->dim + 1), *values = crease_integers_new(net->neurons);
    _fmpq_vec_get_fmpz_vec_fmpz(vector + 1, vector, point, net->dim);
    for (slong i = 0; i < net->neurons; i++) {
        crease_row_product(values, maker, i, signs, vector);
        signs[i] = (int8_t)fmpz_sgn(values + i);
    }
    crease_integers_free(vector, net->dim + 1);
    crease_integers_free(values, net->neurons);
}

bool crease_step_off_creases(int8_t *signs, const crease_row_maker *maker)
{
    slong width = maker->net->dim + 1, count = maker->net->neurons;
    while (count > 0 && signs[count - 1] != 0)
        count--;
    fmpz *rows = crease_integers_new(count * width);
    bool unmoved = true;
    for (slong i = 0; i < count; i++) {
        crease_make_row(rows, maker, i, signs);
        for (slong j = 1; signs[i] == 0 && j < width; j++) {
            signs[i] = (int8_t)fmpz_sgn(rows + i * width + j);
            unmoved &= signs[i] == 0;
        }
    }
    crease_integers_free(rows, count * width);
    return unmoved;
}

bool crease_space_locate(int8_t *signs, const crease_space *space, const fmpq *point)
{
    const crease_net *net = space->net;
    fmpq *centre = crease_rationals_new(point ? 0 : net->dim);
    for (slong j = 0; !point && space->box && j < net->dim; j++) {
        fmpq_add(centre + j, space->box->low + j, space->box->high + j);
        fmpq_div_2exp(centre + j, centre + j, 1);
    }
    crease_signs_at(signs, &space->maker, point ? point : centre);
    crease_rationals_free(centre, point ? 0 : net->dim);
    return crease_step_off_creases(signs, &space->maker);
}
