#include "analysis/certify/tree.h"

#include "base/memory.h"

static crease_signed_row stored_row(const crease_tree *tree, slong index, int sign)
{
    slong at = index * tree->cell.size;
    return (crease_signed_row){tree->exact + at, tree->rough + at, sign};
}

static void roughen_row(crease_tree *tree, slong index)
{
    slong size = tree->cell.size;
    crease_roughen(tree->rough + index * size, tree->exact + index * size, size);
}

static void add_row(crease_cell_rows *cell, crease_signed_row row, crease_row_condition condition)
{
    cell->rows[cell->count] = row;
    cell->conditions[cell->count++] = condition;
}

static void enter_layer(crease_tree *tree, slong layer)
{
    const crease_net *net = tree->maker->net;
    tree->layer = layer;
    if (layer == net->layers)
        return;
    for (slong i = net->first[layer]; i < net->first[layer + 1]; i++) {
        crease_make_row(tree->exact, tree->maker, i, tree->signs);
        roughen_row(tree, i);
    }
}

static void add_root_rows(crease_tree *tree, const crease_box *box)
{
    slong size = tree->cell.size, neurons = tree->maker->net->neurons;
    for (slong r = 0; neurons + r < tree->row_count; r++) {
        fmpz *row = tree->exact + (neurons + r) * size;
        if (r < size)
            fmpz_one(row + r);
        else
            crease_wall_row(row, box, r - size);
        roughen_row(tree, neurons + r);
        add_row(&tree->cell, stored_row(tree, neurons + r, 1),
                r > 0 && r < size ? CREASE_ROW_FREE : CREASE_ROW_POSITIVE);
    }
}

void crease_tree_init(crease_tree *tree, const crease_row_maker *maker, const crease_box *box,
                      slong min_dim, const crease_run *run)
{
    const crease_net *net = maker->net;
    slong size = net->dim + 1, rows = net->neurons + size + (box ? 2 * net->dim : 0);
    *tree = (crease_tree){.maker = maker,
                          .run = run,
                          .min_dim = min_dim,
                          .dim = net->dim,
                          .path = crease_alloc(net->neurons, sizeof(crease_tree_decision)),
                          .signs = crease_alloc(net->neurons, sizeof(int8_t)),
                          .decided = crease_alloc(net->neurons, sizeof(bool)),
                          .row_count = rows,
                          .exact = crease_integers_new(rows * size),
                          .rough = crease_alloc(rows * size, sizeof(double)),
                          .cell = {.size = size,
                                   .rows = crease_alloc(rows, sizeof(crease_signed_row)),
                                   .conditions = crease_alloc(rows, sizeof(crease_row_condition))}};
    crease_guesser_init(&tree->guesser, size, rows);
    crease_prover_init(&tree->prover, size);
    for (int side = 0; side < 2; side++) {
        tree->tried[side].basis = crease_alloc(size, sizeof(slong));
        tree->split[side].basis = crease_alloc(size, sizeof(slong));
    }
    add_root_rows(tree, box);
    enter_layer(tree, 0);
}

void crease_tree_clear(crease_tree *tree)
{
    flint_free(tree->path);
    flint_free(tree->signs);
    flint_free(tree->decided);
    crease_integers_free(tree->exact, tree->row_count * tree->cell.size);
    flint_free(tree->rough);
    flint_free(tree->cell.rows);
    flint_free(tree->cell.conditions);
    crease_guesser_clear(&tree->guesser);
    crease_prover_clear(&tree->prover);
    for (int side = 0; side < 2; side++) {
        flint_free(tree->tried[side].basis);
        flint_free(tree->split[side].basis);
    }
}

static void decide(crease_tree *tree, slong neuron, int sign, bool is_split)
{
    tree->path[tree->depth++] = (crease_tree_decision){neuron, tree->layer, is_split};
    tree->decided[neuron] = true;
    tree->signs[neuron] = (int8_t)sign;
}

/* In increasing order, which puts the sparse rows first for the checker's elimination. */
static void append_names(crease_piece *text, crease_farkas *evidence)
{
    slong *names = evidence->basis;
    for (slong k = 0; k < evidence->name_count; k++) {
        for (slong later = k + 1; later < evidence->name_count; later++) {
            slong least = FLINT_MIN(names[k], names[later]);
            names[later] = FLINT_MAX(names[k], names[later]);
            names[k] = least;
        }
        crease_piece_append_number(text, names[k]);
    }
}

/* Settles a guess about sign times the neuron. If that is never negative, the neuron is decided. */
static bool settles_one_sign(crease_tree *tree, crease_piece *text, crease_farkas *evidence,
                             slong neuron, int sign)
{
    crease_settle_evidence(evidence, &tree->prover, &tree->cell, stored_row(tree, neuron, sign),
                           tree->run);
    if (evidence->finding == CREASE_FORM_ZERO)
        sign = 0;
    else if (evidence->finding != CREASE_FORM_POSITIVE)
        return false;
    crease_piece_append(text, sign == 0 ? "0" : sign > 0 ? "+" : "-");
    crease_piece_append_number(text, neuron);
    append_names(text, evidence);
    crease_piece_append(text, "\n");
    decide(tree, neuron, sign, false);
    return true;
}

/* Decides a neuron that misses the cell, and otherwise returns true. That it cuts is proved, in
 * tree->split, only if `for_split`: a wrong guess merely puts the neuron off. */
static bool cuts(crease_tree *tree, crease_piece *text, slong neuron, bool for_split)
{
    crease_farkas *sides = for_split ? tree->split : tree->tried;
    bool settled[2];
    for (int side = 0; side < 2; side++) {
        int sign = 1 - 2 * side;
        crease_guess_evidence(sides + side, &tree->guesser, &tree->cell,
                              stored_row(tree, neuron, sign));
        settled[side] = sides[side].finding != CREASE_FORM_REACHES_NEGATIVE;
        if (settled[side] && settles_one_sign(tree, text, sides + side, neuron, sign))
            return false;
    }
    for (int side = 0; for_split && side < 2; side++)
        if (!settled[side] && settles_one_sign(tree, text, sides + side, neuron, 1 - 2 * side))
            return false;
    return true;
}

static void split(crease_tree *tree, crease_piece *text, slong neuron)
{
    crease_piece_append(text, "split");
    crease_piece_append_number(text, neuron);
    append_names(text, tree->split);
    crease_piece_append(text, " /");
    append_names(text, tree->split + 1);
    crease_piece_append(text, "\n");
    decide(tree, neuron, -1, true);
    add_row(&tree->cell, stored_row(tree, neuron, -1), CREASE_ROW_POSITIVE);
    tree->splits++;
}

crease_tree_event crease_tree_advance(crease_tree *tree, crease_piece *text)
{
    const crease_net *net = tree->maker->net;
    crease_guesser_reset(&tree->guesser);
    for (; tree->layer < net->layers; enter_layer(tree, tree->layer + 1)) {
        slong cutting = -1;
        for (slong i = net->first[tree->layer]; i < net->first[tree->layer + 1]; i++) {
            if (!tree->decided[i] && cuts(tree, text, i, cutting < 0) && cutting < 0)
                cutting = i;
            if (crease_run_stopped(tree->run))
                return CREASE_TREE_STOPPED;
        }
        if (cutting >= 0) {
            split(tree, text, cutting);
            return CREASE_TREE_SPLIT;
        }
    }
    crease_piece_append(text, "leaf\n");
    return CREASE_TREE_LEAF;
}

/* The rows of the split's layer are still right, since no earlier sign has changed. */
static void next_child(crease_tree *tree, const crease_tree_decision *decision)
{
    int8_t *sign = tree->signs + decision->neuron;
    if (*sign == 0)
        tree->dim++;
    *sign = *sign < 0 && tree->dim > tree->min_dim ? 0 : 1;
    if (*sign == 0)
        tree->dim--;
    tree->layer = decision->layer;
    tree->cell.count--;
    add_row(&tree->cell, stored_row(tree, decision->neuron, 1),
            *sign == 0 ? CREASE_ROW_VANISHING : CREASE_ROW_POSITIVE);
}

bool crease_tree_backtrack(crease_tree *tree)
{
    for (; tree->depth > 0; tree->depth--) {
        const crease_tree_decision *last = tree->path + tree->depth - 1;
        if (last->is_split && tree->signs[last->neuron] <= 0) {
            next_child(tree, last);
            return true;
        }
        if (last->is_split) {
            tree->cell.count--;
            tree->splits--;
        }
        tree->decided[last->neuron] = false;
    }
    return false;
}
