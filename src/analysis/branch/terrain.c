#include "analysis/branch/terrain.h"

#include <math.h>

#include "base/fail.h"
#include "base/memory.h"
#include "cell/cursor.h"
#include "network/domain.h"
#include "network/forward.h"
#include "network/restrict.h"

enum { MAX_SYMBOLS = 256, SAFE_LAYERS = 12, MAX_OPEN_AT_A_POINT = 8 };

/* The doubles of a relaxation, on each thread. */
#define MAX_RELAXATION 0x1p25

crease_status crease_terrain_check(const crease_net *net, const crease_extreme_options *options,
                                   crease_error *err)
{
    const crease_box *box = options ? options->box : NULL;
    if (!net)
        return crease_fail(err, CREASE_EINPUT, "there is no network");
    if (net->outputs == 0)
        return crease_fail(err, CREASE_ESHAPE, "the network has no outputs");
    if (options && (unsigned)options->engine > CREASE_ENGINE_SIMPLEX)
        return crease_fail(err, CREASE_EINPUT, "there is no engine %d", (int)options->engine);
    return crease_box_check(box, net->dim, err);
}

/* Returns their number. */
static slong choose_coordinates(crease_terrain *terrain)
{
    const crease_box *box = terrain->options.box;
    slong dim = 0;
    for (slong j = 0; j < terrain->inputs; j++) {
        fmpq *half = terrain->half + dim;
        fmpq_one(half);
        if (box) {
            fmpq_sub(half, box->high + j, box->low + j);
            fmpq_div_2exp(half, half, 1);
            fmpq_add(terrain->centre + j, box->low + j, half);
        }
        terrain->input[dim] = j;
        dim += !fmpq_is_zero(half);
    }
    return dim;
}

static void in_coordinates(crease_net *result, const crease_net *net, const crease_terrain *terrain,
                           slong dim)
{
    crease_form *inputs = crease_forms_new(net->dim);
    for (slong j = 0; j < net->dim; j++)
        fmpq_set(inputs[j].bias, terrain->centre + j);
    for (slong j = 0; j < dim; j++)
        crease_form_push(inputs + terrain->input[j], j, terrain->half + j);
    crease_net_compose(result, net, inputs, dim);
    crease_forms_free(inputs, net->dim);
}

bool crease_can_relax(slong dim, slong rows)
{
    return (double)(dim + rows) * (double)(dim + MAX_SYMBOLS) <= MAX_RELAXATION;
}

static void start_relaxation(crease_terrain *terrain, const crease_net *net)
{
    const slong rows = net->neurons + net->outputs;
    terrain->first_term = net->neurons;
    terrain->cost = 0;
    for (slong i = 0; i < rows; i++) { /* the first layer is only copied */
        const slong reads = i < crease_net_width(net, 0) ? 0 : crease_row_form(net, i)->length;
        terrain->cost += (double)(reads + 16) * (double)(net->dim + 2);
    }
    terrain->symbols = FLINT_MIN(net->neurons, MAX_SYMBOLS);
    if (crease_can_relax(net->dim, rows))
        terrain->relaxation = crease_relaxation_new(net, terrain->workers, terrain->symbols);
}

/* Error bounds grow with each layer. Where they swamp the values even at one point, a relaxation
 * costs time and proves nothing. */
static bool is_too_deep(const crease_terrain *terrain)
{
    const crease_net *net = &terrain->net;
    if (net->layers <= SAFE_LAYERS)
        return false;
    crease_ball *point = crease_alloc(net->dim, sizeof(crease_ball));
    for (slong j = 0; j < net->dim; j++)
        point[j].middle = 1 / (double)(j + 3);
    const crease_interval *ranges = crease_relax_hull(terrain->relaxation, 0, point, 1, NULL, 0);
    flint_free(point);
    slong open = 0;
    for (slong i = 0; ranges && i < net->neurons; i++)
        open += ranges[i].low < -0x1p-10 && ranges[i].high > 0x1p-10;
    return !ranges || open > MAX_OPEN_AT_A_POINT;
}

void crease_terrain_init(crease_terrain *terrain, const crease_net *net, const crease_form *terms,
                         slong count, const crease_extreme_options *options)
{
    *terrain = (crease_terrain){.options = options ? *options : (crease_extreme_options){0},
                                .inputs = net->dim,
                                .input = crease_alloc(net->dim, sizeof(slong)),
                                .centre = crease_rationals_new(net->dim),
                                .half = crease_rationals_new(net->dim)};
    terrain->workers = crease_run_threads(terrain->options.run);
    crease_net with_terms = *net; /* borrows all */
    with_terms.out = (crease_form *)terms;
    with_terms.outputs = count;
    crease_net_init(&terrain->net, 0);
    crease_net_init(&terrain->with_gaps, 0);
    in_coordinates(&terrain->net, &with_terms, terrain, choose_coordinates(terrain));
    crease_weights_init(&terrain->weights, &terrain->net);
    terrain->biases = crease_alloc(count, sizeof(double));
    for (slong k = 0; k < count; k++)
        terrain->biases[k] = crease_number_round(terrain->net.out[k].bias, MPFR_RNDU);
    start_relaxation(terrain, &terrain->net);
    if (terrain->relaxation && is_too_deep(terrain)) {
        crease_relaxation_free(terrain->relaxation);
        terrain->relaxation = NULL;
    }
}

void crease_terrain_use_gaps(crease_terrain *terrain, const crease_net *net, const crease_gap *gaps)
{
    if (!crease_can_relax(terrain->net.dim, net->neurons + net->outputs))
        return;
    in_coordinates(&terrain->with_gaps, net, terrain, terrain->net.dim);
    crease_relaxation_free(terrain->relaxation);
    start_relaxation(terrain, &terrain->with_gaps);
    crease_relaxation_add_gaps(terrain->relaxation, gaps, net->neurons - terrain->net.neurons);
}

void crease_terrain_clear(crease_terrain *terrain)
{
    crease_relaxation_free(terrain->relaxation);
    crease_weights_clear(&terrain->weights);
    crease_net_clear(&terrain->net);
    crease_net_clear(&terrain->with_gaps);
    crease_rationals_free(terrain->centre, terrain->inputs);
    crease_rationals_free(terrain->half, terrain->inputs);
    flint_free(terrain->input);
    flint_free(terrain->biases);
}

void crease_terrain_unscaled(crease_net *net, const crease_terrain *terrain)
{
    const slong dim = terrain->net.dim;
    crease_form *coordinates = crease_forms_new(dim);
    for (slong j = 0; j < dim; j++) {
        crease_form_push(coordinates + j, j, terrain->half + j);
        fmpq_inv(coordinates[j].weight, coordinates[j].weight);
    }
    crease_net_compose(net, &terrain->net, coordinates, dim);
    crease_forms_free(coordinates, dim);
}

void crease_terrain_input(fmpq *input, const crease_terrain *terrain, const fmpq *z)
{
    for (slong j = 0; j < terrain->inputs; j++)
        fmpq_set(input + j, terrain->centre + j);
    for (slong j = 0; j < terrain->net.dim; j++)
        fmpq_addmul(input + terrain->input[j], terrain->half + j, z + j);
}

void crease_terrain_eval(fmpq *terms, int8_t *signs, crease_terrain *terrain, const fmpq *z)
{
    crease_forward_pass(terms, signs, NULL, 0, crease_lazy_maker_get(&terrain->weights.maker), z);
}

void crease_view_relax(crease_view *view)
{
    crease_cursor *cursor = view->cursor;
    if (view->points && view->terrain->relaxation)
        view->ranges = crease_relax_hull(view->terrain->relaxation, view->worker, view->points,
                                         view->count, cursor ? crease_cursor_signs(cursor) : NULL,
                                         cursor ? crease_cursor_settled(cursor) : 0);
}

void crease_view_sharpen(crease_view *view)
{
    const crease_net *net = &view->terrain->net;
    view->map = cursor_take(view->cursor, net->outputs * (net->dim + 1), sizeof(crease_ball));
    view->ceilings = cursor_take(view->cursor, net->outputs, sizeof(double));
    for (slong k = 0; k < net->outputs; k++) {
        crease_ball *row = view->map + k * (net->dim + 1);
        crease_cursor_map(row, view->cursor, k, NULL);
        view->ceilings[k] = crease_view_row_ceiling(view, row);
    }
}

/* The factor pays for the roundings in the slack. */
double crease_view_row_ceiling(const crease_view *view, const crease_ball *row)
{
    const slong dim = view->terrain->net.dim;
    if (!view->points)
        return INFINITY;
    crease_band *band = cursor_take(view->cursor, 1, crease_band_size(dim));
    *band = (crease_band){row->radius, row->middle};
    double reach = 1;
    for (slong k = 0; !view->terrain->options.box && k < view->count * dim; k++)
        reach = fmax(reach, fabs(view->points[k].middle) + view->points[k].radius);
    for (slong j = 0; j < dim; j++) {
        band->weights[j] = row[1 + j].middle;
        band->slack += row[1 + j].radius * reach;
    }
    band->slack *= 2;
    return crease_band_range(band, dim, view->points, view->count).high;
}

int crease_view_sign(const crease_view *view, const int8_t *known, slong neuron)
{
    if (known && known[neuron] != 0)
        return known[neuron];
    if (view->cursor && neuron < crease_cursor_settled(view->cursor))
        return crease_cursor_signs(view->cursor)[neuron] > 0 ? 1 : -1;
    if (!view->ranges)
        return 0;
    return view->ranges[neuron].high <= 0 ? -1 : view->ranges[neuron].low >= 0;
}

/* Whether the form reads only ReLUs that are off or that lower it. */
static bool is_below_bias(const crease_view *view, const crease_form *form)
{
    const crease_net *net = &view->terrain->net;
    for (slong k = 0; k < form->length; k++) {
        const slong neuron = form->signal[k] - net->dim;
        if (neuron < 0 || !fmpq_is_zero(net->slope + neuron) ||
            (fmpq_sgn(form->weight + k) > 0 && crease_view_sign(view, NULL, neuron) >= 0))
            return false;
    }
    return true;
}

double crease_view_ceiling(const crease_view *view, slong term)
{
    const crease_terrain *terrain = view->terrain;
    double high = view->ranges ? view->ranges[terrain->first_term + term].high : INFINITY;
    if (view->map)
        high = fmin(high, view->ceilings[term]);
    const double bias = terrain->biases[term];
    return bias < high && is_below_bias(view, terrain->net.out + term) ? bias : high;
}
