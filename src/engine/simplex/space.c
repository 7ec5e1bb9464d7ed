#include "engine/simplex/space.h"

#include <flint/fmpq_mat.h>
#include <flint/fmpz_mat.h>
#include <flint/fmpz_vec.h>
#include <flint/nmod_mat.h>

#include "base/memory.h"
#include "network/forms.h"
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

/* The part of a neuron's form that reads inputs, over (w, w x). */
static void push_reading(crease_form *reading, const crease_net *net, slong i)
{
    const crease_form *form = net->pre + i;
    for (slong k = 0; k < form->length && form->signal[k] < net->dim; k++)
        crease_form_push(reading, form->signal[k] + 1, form->weight + k);
}

/* Whether the reading is `factor` times an earlier one. */
static bool is_multiple(fmpq_t factor, const crease_form *reading, const crease_form *earlier)
{
    if (reading->length != earlier->length)
        return false;
    fmpq_t ratio;
    fmpq_init(ratio);
    fmpq_div(factor, reading->weight, earlier->weight);
    bool same = true;
    for (slong k = 0; same && k < reading->length; k++) {
        fmpq_div(ratio, reading->weight + k, earlier->weight + k);
        same = reading->signal[k] == earlier->signal[k] && fmpq_equal(ratio, factor);
    }
    fmpq_clear(ratio);
    return same;
}

/* Starts pre[i] with what neuron i reads of x, as a multiple of one of the projection's forms.
 * Returns false if there are more distinct readings than the rank. */
static bool list_readings(crease_form *pre, crease_space *space, bool independent)
{
    const crease_net *net = space->net;
    crease_form *listed = space->projection + 1, reading;
    crease_form_init(&reading);
    fmpq_t factor;
    fmpq_init(factor);
    slong count = 0;
    for (slong i = 0; i < net->neurons && count <= space->rank; i++) {
        if (!reads_inputs(net, i))
            continue;
        crease_form_clear(&reading);
        crease_form_init(&reading);
        push_reading(&reading, net, i);
        slong input = independent ? count : 0;
        while (input < count && !is_multiple(factor, &reading, listed + input))
            input++;
        if (input == count && count++ < space->rank) {
            crease_form_set(listed + input, &reading);
            fmpq_one(factor);
        }
        crease_form_push(pre + i, input, factor);
    }
    fmpq_clear(factor);
    crease_form_clear(&reading);
    return count <= space->rank;
}

/* The core's inputs are what the neurons read of x, if but for multiples those are independent.
 * This spares the echelon form, whose numbers are `rank` times as long as the weights, and makes
 * the first layer's rows orthogonal. */
static bool core_on_readings(crease_space *space, slong rank, bool independent)
{
    const crease_net *net = space->net;
    start_projection(space, rank);
    crease_form *pre = crease_forms_new(net->neurons);
    bool listed = list_readings(pre, space, independent);
    for (slong i = 0; listed && i < net->neurons; i++) {
        const crease_form *form = net->pre + i;
        fmpq_set(pre[i].bias, form->bias);
        for (slong k = 0; k < form->length; k++)
            if (form->signal[k] >= net->dim)
                crease_form_push(pre + i, form->signal[k] - net->dim + rank, form->weight + k);
    }
    if (listed)
        crease_net_init(&space->core, rank);
    else
        crease_forms_free(space->projection, rank + 1);
    for (slong l = 0; listed && l < net->layers; l++)
        crease_net_add_layer(&space->core, pre + net->first[l], net->slope + net->first[l],
                             crease_net_width(net, l), NULL, NULL);
    crease_forms_free(pre, net->neurons);
    return listed;
}

/* Sets the rank, the projection and the core, and lists inputs on which the rank is attained. */
static void make_core(crease_space *space, slong *kept)
{
    fmpz_mat_t weights;
    input_weights(weights, &space->maker);
    slong rank = modular_pivots(kept, weights);
    bool independent = rank == fmpz_mat_nrows(weights), all_kept = rank == space->net->dim;
    bool wanted = space->box ? !all_kept && (independent || rank >= CREASE_HIGH_RANK)
                             : rank >= CREASE_HIGH_RANK;
    if (wanted && core_on_readings(space, rank, independent)) {
        space->lofty = !space->box;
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

static void init_whole_chart(crease_chart *chart, const crease_space *space)
{
    if (!space->lofty) {
        crease_chart_init_whole(chart, space->net, space->kept, space->projection, space->rank);
        return;
    }
    slong *all = crease_alloc(space->rank + 1, sizeof(slong));
    crease_form *identity = crease_forms_new(space->rank + 1);
    for (slong k = 0; k <= space->rank; k++) {
        all[k] = k;
        crease_form_push_signal(identity + k, k);
    }
    crease_chart_init_whole(chart, &space->core, all, identity, space->rank);
    crease_forms_free(identity, space->rank + 1);
    flint_free(all);
}

crease_space *crease_space_new(const crease_net *net, const crease_box *box)
{
    crease_space *space = crease_alloc(1, sizeof *space);
    space->net = net;
    space->box = box;
    crease_row_maker_init(&space->maker, net);
    space->kept = crease_alloc(net->dim, sizeof(slong));
    make_core(space, space->kept);

    space->wide = box && net->layers > 0 && net->first[1] <= 64 && net->dim >= 8 * net->first[1];
    space->chart_count = space->wide ? CREASE_CHARTS : 1;
    for (int c = 0; c < space->chart_count; c++) {
        if (box && c != CREASE_CHART_OUTER)
            crease_chart_init_box(space->charts + c, net, box, c == CREASE_CHART_INNER,
                                  space->projection, space->rank);
        else
            init_whole_chart(space->charts + c, space);
    }
    if (!box)
        crease_rounded_core_init(&space->rounded, &space->core, space->charts);
    return space;
}

void crease_space_free(crease_space *space)
{
    if (!space)
        return;
    for (int c = 0; c < space->chart_count; c++)
        crease_chart_clear(space->charts + c);
    crease_rounded_core_clear(&space->rounded);
    flint_free(space->kept);
    crease_row_maker_clear(&space->maker);
    crease_row_maker_clear(&space->core_maker);
    crease_net_clear(&space->core);
    crease_forms_free(space->projection, space->rank + 1);
    flint_free(space);
}

/* Solves for the kept inputs, with the others at 0. */
static void input_with_readings(fmpq *x, const crease_space *space, const fmpq *readings)
{
    slong rank = space->rank;
    fmpq_mat_t weights, wanted, solution;
    fmpq_mat_init(weights, rank, rank);
    fmpq_mat_init(wanted, rank, 1);
    fmpq_mat_init(solution, rank, 1);
    for (slong k = 0; k < rank; k++) {
        const crease_form *form = space->projection + k + 1;
        fmpq_set(fmpq_mat_entry(wanted, k, 0), readings + k);
        for (slong term = 0, j = 0; term < form->length; term++) {
            while (j < rank - 1 && space->kept[j] + 1 < form->signal[term])
                j++;
            if (space->kept[j] + 1 == form->signal[term])
                fmpq_set(fmpq_mat_entry(weights, k, j), form->weight + term);
        }
    }
    fmpq_mat_solve_dixon(solution, weights, wanted);
    for (slong j = 0; j < space->net->dim; j++)
        fmpq_zero(x + j);
    for (slong k = 0; k < rank; k++)
        fmpq_swap(x + space->kept[k], fmpq_mat_entry(solution, k, 0));
    fmpq_mat_clear(weights);
    fmpq_mat_clear(wanted);
    fmpq_mat_clear(solution);
}

void crease_space_point(fmpq *x, const crease_space *space, int chart, const fmpq *z)
{
    crease_chart_point(x, space->charts + chart, z);
    if (space->lofty)
        input_with_readings(x, space, x);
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
