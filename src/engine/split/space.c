#include "engine/split/space.h"

#include <flint/fmpq_mat.h>
#include <flint/fmpz_mat.h>
#include <flint/nmod_mat.h>

#include "base/fail.h"
#include "base/memory.h"
#include "exact/binary.h"
#include "network/rows.h"

enum { MAX_INPUT_WEIGHTS = 1 << 26, PRIME = 1000000007 };

static bool reads_input(const crease_net *net, slong neuron)
{
    return net->pre[neuron].length > 0 && net->pre[neuron].signal[0] < net->dim;
}

/* Replaces input j of net by inputs[j], a form in `dim` new inputs. */
static void change_input(crease_net *net, const crease_form *inputs, slong dim)
{
    crease_form *values = crease_forms_new(net->dim + net->neurons);
    fmpq_t one;
    fmpq_init(one);
    fmpq_one(one);
    for (slong j = 0; j < net->dim; j++)
        crease_form_set(values + j, inputs + j);
    for (slong i = 0; i < net->neurons; i++) {
        if (reads_input(net, i))
            crease_form_substitute(net->pre + i, net->pre + i, values);
        else
            for (slong k = 0; k < net->pre[i].length; k++)
                net->pre[i].signal[k] += dim - net->dim;
        crease_form_push(values + net->dim + i, dim + i, one);
    }
    fmpq_clear(one);
    crease_forms_free(values, net->dim + net->neurons);
    net->dim = dim;
}

static crease_status use_cube(split_space *space, const crease_box *box, crease_error *err)
{
    slong dim = box->dim;
    if (dim > SPLIT_MAX_CUBE)
        return crease_fail(
            err, CREASE_ELIMIT,
            "the split engine would start from 2^%ld corners, and its limit is 2^%d; "
            "the simplex engine has none",
            dim, SPLIT_MAX_CUBE);
    crease_form *inputs = crease_forms_new(dim);
    for (slong j = 0; j < dim; j++) {
        fmpq *centre = inputs[j].bias;
        fmpq_sub(centre, box->high + j, box->low + j);
        fmpq_div_2exp(centre, centre, 1);
        crease_form_push(inputs + j, j, centre);
        fmpq_add(centre, centre, box->low + j);
    }
    change_input(&space->net, inputs, dim);
    crease_forms_free(inputs, dim);
    space->kind = SPACE_CUBE;
    space->size = (int)dim + 1;
    space->walls = 2 * (int)dim;
    return CREASE_OK;
}

static slong count_readers(const crease_net *net, slong neurons)
{
    slong readers = 0;
    for (slong i = 0; i < neurons; i++)
        readers += reads_input(net, i);
    return readers;
}

/* Fills one row for each neuron that reads the input, with its weights on it, scaled. */
static void input_weights(fmpz_mat_t weights, const crease_net *net)
{
    fmpq_mat_t exact;
    fmpq_mat_init(exact, fmpz_mat_nrows(weights), net->dim);
    for (slong i = 0, row = 0; i < net->neurons; row += reads_input(net, i), i++)
        for (slong k = 0; k < net->pre[i].length && net->pre[i].signal[k] < net->dim; k++)
            fmpq_set(fmpq_mat_entry(exact, row, net->pre[i].signal[k]), net->pre[i].weight + k);
    fmpq_mat_get_fmpz_mat_rowwise(weights, NULL, exact);
    fmpq_mat_clear(exact);
}

/* The rank of the first rows modulo a prime is at most their true rank, and far cheaper when that
 * is large. */
static slong rank_at_least(const fmpz_mat_t weights, slong rows)
{
    nmod_mat_t residues;
    nmod_mat_init(residues, rows, fmpz_mat_ncols(weights), PRIME);
    for (slong i = 0; i < rows; i++)
        for (slong j = 0; j < fmpz_mat_ncols(weights); j++)
            nmod_mat_entry(residues, i, j) = fmpz_fdiv_ui(fmpz_mat_entry(weights, i, j), PRIME);
    slong rank = nmod_mat_rank(residues);
    nmod_mat_clear(residues);
    return rank;
}

slong crease_split_huge_dimension(const crease_net *net)
{
    slong readers = count_readers(net, net->neurons);
    slong in_first = count_readers(net, net->layers ? net->first[1] : 0);
    if (readers == in_first || readers * net->dim > MAX_INPUT_WEIGHTS)
        return 0;
    fmpz_mat_t weights;
    fmpz_mat_init(weights, readers, net->dim);
    input_weights(weights, net);
    slong rank = rank_at_least(weights, readers);
    bool spans = rank > SPLIT_MAX_RANK || rank == rank_at_least(weights, in_first);
    fmpz_mat_clear(weights);
    return spans ? 0 : rank;
}

/* Keeps the pivot columns of the input weights: they complement the directions that no neuron
 * sees, along which every cell is a cylinder. Returns the rank, and skips the work if too high. */
static slong drop_unseen(crease_net *net, slong readers)
{
    fmpz_mat_t weights;
    fmpz_mat_init(weights, readers, net->dim);
    input_weights(weights, net);
    slong dim = net->dim, rank = rank_at_least(weights, readers);
    if (rank < dim && rank <= SPLIT_MAX_RANK) {
        crease_form *inputs = crease_forms_new(dim);
        fmpq_t one;
        fmpq_init(one);
        rank = readers ? fmpz_mat_rref(weights, fmpq_denref(one), weights) : 0;
        fmpq_one(one);
        for (slong row = 0, j = 0; row < rank; j++)
            if (!fmpz_is_zero(fmpz_mat_entry(weights, row, j)))
                crease_form_push(inputs + j, row++, one);
        change_input(net, inputs, rank);
        fmpq_clear(one);
        crease_forms_free(inputs, dim);
    }
    fmpz_mat_clear(weights);
    return rank;
}

/* Copies a first-layer neuron's weights, scaled so that the largest is near 1. */
static void balanced_row(fmpq_mat_t rows, slong row, const crease_form *form)
{
    slong top = WORD_MIN;
    for (slong k = 0; k < form->length; k++)
        top = FLINT_MAX(top, crease_magnitude(form->weight + k));
    for (slong k = 0; k < form->length; k++) {
        fmpq_set(fmpq_mat_entry(rows, row, form->signal[k]), form->weight + k);
        crease_shift(fmpq_mat_entry(rows, row, form->signal[k]), -top);
    }
}

/* Elimination with complete pivoting picks independent first-layer neurons that are far from
 * dependent, which keeps the doubles useful. Returns whether they span the input. */
static bool choose_basis(split_space *space)
{
    const crease_net *net = &space->net;
    slong width = net->layers ? net->first[1] : 0, dim = net->dim;
    fmpq_mat_t rows;
    fmpq_mat_init(rows, width, dim);
    for (slong i = 0; i < width; i++)
        balanced_row(rows, i, net->pre + i);
    fmpq_t factor;
    fmpq_init(factor);
    while (space->basis_count < dim) {
        slong best = WORD_MIN, row = -1, column = -1;
        for (slong i = 0; i < width; i++)
            for (slong j = 0; j < dim; j++) {
                const fmpq *entry = fmpq_mat_entry(rows, i, j);
                if (!fmpq_is_zero(entry) && crease_magnitude(entry) > best)
                    best = crease_magnitude(entry), row = i, column = j;
            }
        if (row < 0)
            break;
        space->basis[space->basis_count++] = row;
        for (slong step = 1; step <= width; step++) { /* the pivot row clears itself last */
            slong i = (row + step) % width;
            fmpq_div(factor, fmpq_mat_entry(rows, i, column), fmpq_mat_entry(rows, row, column));
            for (slong j = 0; j < dim; j++)
                fmpq_submul(fmpq_mat_entry(rows, i, j), factor, fmpq_mat_entry(rows, row, j));
        }
    }
    fmpq_clear(factor);
    fmpq_mat_clear(rows);
    return space->basis_count == dim;
}

/* Makes the basis neurons the coordinates. */
static void align_with_basis(split_space *space)
{
    slong dim = space->net.dim;
    fmpq_mat_t basis, inverse;
    fmpq_mat_init(basis, dim, dim);
    fmpq_mat_init(inverse, dim, dim);
    for (slong i = 0; i < dim; i++) {
        const crease_form *form = space->net.pre + space->basis[i];
        for (slong k = 0; k < form->length; k++)
            fmpq_set(fmpq_mat_entry(basis, i, form->signal[k]), form->weight + k);
    }
    fmpq_mat_inv(inverse, basis);
    crease_form *inputs = crease_forms_new(dim);
    for (slong j = 0; j < dim; j++)
        for (slong i = 0; i < dim; i++) {
            const fmpq *entry = fmpq_mat_entry(inverse, j, i);
            crease_form_push(inputs + j, i, entry);
            fmpq_submul(inputs[j].bias, entry, space->net.pre[space->basis[i]].bias);
        }
    change_input(&space->net, inputs, dim);
    crease_forms_free(inputs, dim);
    fmpq_mat_clear(basis);
    fmpq_mat_clear(inverse);
}

/* Scales each coordinate by a power of two, so that the first layer's other creases meet its axis
 * near 1 on average. Rounding errors are absolute, and would swamp features at another scale. */
static void balance_coordinates(crease_net *net)
{
    slong total[SPLIT_MAX_RANK] = {0}, count[SPLIT_MAX_RANK] = {0};
    for (slong i = 0; i < net->first[1]; i++) {
        const crease_form *form = net->pre + i;
        for (slong k = 0; k < form->length && !fmpq_is_zero(form->bias); k++) {
            total[form->signal[k]] +=
                crease_magnitude(form->bias) - crease_magnitude(form->weight + k);
            count[form->signal[k]]++;
        }
    }
    for (slong i = 0; i < net->neurons; i++)
        for (slong k = 0; k < net->pre[i].length && net->pre[i].signal[k] < net->dim; k++) {
            slong j = net->pre[i].signal[k];
            crease_shift(net->pre[i].weight + k, count[j] ? total[j] / count[j] : 0);
        }
}

static void use_orthants(split_space *space)
{
    crease_net *net = &space->net;
    if (net->dim > 0) {
        align_with_basis(space);
        balance_coordinates(net);
    }
    /* Only a network with more neurons than dimensions is sure to be degenerate at the apex. */
    bool central = net->dim >= 2 && net->neurons > net->dim;
    for (slong i = 0; i < net->neurons; i++)
        central = central && fmpq_is_zero(net->pre[i].bias);
    space->kind = central ? SPACE_CENTRAL : SPACE_ORTHANTS;
    space->walls = !central;
    space->size = (int)net->dim + space->walls;
    space->never_bounded |= central;
}

/* A bound on the 1-norm of every neuron's integer row, under any signs. */
static void largest_row(fmpz_t largest, const crease_net *net)
{
    crease_row_maker maker;
    crease_row_maker_init(&maker, net);
    fmpz *norm = crease_integers_new(net->neurons);
    fmpz_t term;
    fmpz_init(term);
    fmpz_one(largest);
    for (slong i = 0; i < net->neurons; i++) {
        fmpz_abs(norm + i, maker.bias + i);
        for (slong k = 0; k < net->pre[i].length; k++) {
            const fmpz *on = maker.on + maker.start[i] + k, *off = maker.off + maker.start[i] + k;
            fmpz_abs(term, fmpz_cmpabs(on, off) > 0 ? on : off);
            if (net->pre[i].signal[k] >= net->dim)
                fmpz_mul(term, term, norm + (net->pre[i].signal[k] - net->dim));
            fmpz_add(norm + i, norm + i, term);
        }
        if (fmpz_cmp(norm + i, largest) > 0)
            fmpz_set(largest, norm + i);
    }
    fmpz_clear(term);
    crease_integers_free(norm, net->neurons);
    crease_row_maker_clear(&maker);
}

/* When a skip sees directions that the first layer does not, that layer has no orthants to start
 * from. By Cramer's rule and Hadamard's bound, this cube holds every vertex; every cell has one, so
 * the cube meets them all, and its walls stand in for infinity. */
static crease_status use_huge_cube(split_space *space, crease_error *err)
{
    crease_box box;
    crease_box_init(&box, space->net.dim);
    fmpz_t largest;
    fmpz_init(largest);
    largest_row(largest, &space->net);
    for (slong j = 0; j < box.dim; j++) {
        fmpq_mul_2exp(box.high + j, box.high + j, fmpz_bits(largest) * (ulong)box.dim);
        fmpq_neg(box.low + j, box.high + j);
    }
    space->basis_count = 0;
    crease_status status = use_cube(space, &box, err);
    fmpz_clear(largest);
    crease_box_clear(&box);
    return status;
}

crease_status crease_split_space_init(split_space *space, const crease_net *net,
                                      const crease_box *box, crease_error *err)
{
    *space = (split_space){.input_dim = net->dim, .walls_are_far = !box};
    crease_net_init(&space->net, 0);
    crease_net_prefix(&space->net, net, net->neurons);
    if (box)
        return use_cube(space, box, err);

    slong readers = count_readers(net, net->neurons);
    if (readers * net->dim > MAX_INPUT_WEIGHTS)
        return crease_fail(err, CREASE_ELIMIT,
                           "%ld neurons read %ld inputs, past the limit of %d pairs; count a slice "
                           "or a later layer",
                           readers, net->dim, MAX_INPUT_WEIGHTS);
    slong rank = drop_unseen(&space->net, readers);
    if (rank > SPLIT_MAX_RANK)
        return crease_fail(
            err, CREASE_ELIMIT,
            "there are at least 2^%ld regions, too many to enumerate; count a box, a "
            "slice or a later layer",
            rank);
    space->never_bounded = rank < net->dim;
    if (!choose_basis(space))
        return use_huge_cube(space, err);
    use_orthants(space);
    return CREASE_OK;
}

void crease_split_space_keep_apex(split_space *space)
{
    if (space->kind == SPACE_CENTRAL) {
        space->kind = SPACE_ORTHANTS;
        space->walls = 1;
        space->size++;
    }
}

void crease_split_space_clear(split_space *space)
{
    crease_net_clear(&space->net);
}
