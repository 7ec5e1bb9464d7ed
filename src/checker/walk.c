/* Walks the tree depth first, holding only the path to the current node.
 *
 * At every node the cell is not empty, has dimension `dim`, and is exactly the set of points of the
 * domain that give the decided neurons their signs. On it, each decided neuron's output times its
 * scale is the form in `signals`. */
#include "checker.h"

#include <stdlib.h>

struct decision {
    size_t neuron;
    int sign;
    bool is_split; /* Splits own the last rows of the cell, in the order of the path. */
};

struct walk {
    struct reader *in;
    const struct network *net;
    size_t min_dim, dim, depth, row_capacity, signal_count;
    struct decision *path;
    bool *is_known; /* By signal. */
    mpz_ptr signals;
    mpz_ptr form; /* The current neuron's preactivation, times a positive number. */
    struct cell cell;
    struct evidence evidence;
};

static mpz_ptr add_row(struct cell *cell, enum condition condition)
{
    cell->conditions[cell->row_count] = condition;
    return cell->rows + cell->row_count++ * cell->size;
}

static void negate(mpz_ptr result, mpz_srcptr form, size_t size)
{
    for (size_t i = 0; i < size; i++)
        mpz_neg(result + i, form + i);
}

/* Rows 0 to d and signals 0 to d are the constant 1 and the coordinates. The walls follow. */
static void start_at_root(struct walk *walk)
{
    size_t size = walk->cell.size;
    for (size_t i = 0; i < size; i++) {
        mpz_set_ui(add_row(&walk->cell, i == 0 ? POSITIVE : FREE) + i, 1);
        mpz_set_ui(walk->signals + i * size + i, 1);
        walk->is_known[i] = true;
    }
    for (size_t b = 0; b < walk->net->bound_count; b++) {
        mpz_ptr wall = add_row(&walk->cell, POSITIVE);
        mpz_neg(wall, mpq_numref(walk->net->bounds[b]));
        mpz_set(wall + 1 + b / 2, mpq_denref(walk->net->bounds[b]));
        if (b % 2 == 1)
            negate(wall, wall, size);
    }
}

static void walk_init(struct walk *walk, struct checker *checker)
{
    const struct network *net = &checker->net;
    size_t size = net->inputs + 1;
    *walk = (struct walk){.in = &checker->in, .net = net, .min_dim = checker->min_dim};
    walk->dim = net->inputs;
    walk->signal_count = size + net->neuron_count;
    walk->row_capacity = size + net->bound_count + net->neuron_count;
    walk->path = new_array(net->neuron_count, sizeof *walk->path);
    walk->is_known = new_array(walk->signal_count, sizeof *walk->is_known);
    walk->signals = new_integers(walk->signal_count * size);
    walk->form = new_integers(size);
    walk->cell.size = size;
    walk->cell.rows = new_integers(walk->row_capacity * size);
    walk->cell.conditions = new_array(walk->row_capacity, sizeof *walk->cell.conditions);
    walk->evidence.names = new_array(size, sizeof *walk->evidence.names);
    walk->evidence.matrix = new_integers(size * (size + 1));
    walk->evidence.solution = new_integers(size + 1);
    mpz_init(walk->evidence.sum);
    start_at_root(walk);
}

static void walk_clear(struct walk *walk)
{
    size_t size = walk->cell.size;
    free(walk->path);
    free(walk->is_known);
    free_integers(walk->signals, walk->signal_count * size);
    free_integers(walk->form, size);
    free_integers(walk->cell.rows, walk->row_capacity * size);
    free(walk->cell.conditions);
    free(walk->evidence.names);
    free_integers(walk->evidence.matrix, size * (size + 1));
    free_integers(walk->evidence.solution, size + 1);
    mpz_clear(walk->evidence.sum);
}

/* Takes the number of an undecided neuron, and derives its form. */
static bool take_neuron(size_t *j, struct walk *walk)
{
    size_t size = walk->cell.size;
    if (walk->depth == walk->net->neuron_count)
        return reject(walk->in, "expected 'leaf', since every neuron is decided");
    if (!take_size(j, walk->in, 0, walk->net->neuron_count - 1, "a neuron"))
        return false;
    if (walk->is_known[size + *j])
        return reject(walk->in, "neuron %zu is already decided", *j);

    for (size_t i = 0; i < size; i++)
        mpz_set_ui(walk->form + i, 0);
    const struct neuron *neuron = &walk->net->neurons[*j];
    for (size_t t = neuron->first_term; t < neuron->end_term; t++) {
        const struct term *term = &walk->net->terms[t];
        if (!walk->is_known[term->signal])
            return reject(walk->in, "neuron %zu reads a neuron that is not yet decided", *j);
        for (size_t i = 0; i < size; i++)
            mpz_addmul(walk->form + i, mpq_numref(term->weight),
                       walk->signals + term->signal * size + i);
    }
    return true;
}

/* Takes from `least` to `most` row numbers, up to a slash or the end of the line. */
static bool take_names(struct walk *walk, size_t least, size_t most)
{
    struct evidence *evidence = &walk->evidence;
    struct reader *in = walk->in;
    for (evidence->name_count = 0; !looking_at(in, "") && !looking_at(in, "/");) {
        if (evidence->name_count == most)
            return reject(in, "more than %zu rows are named", most);
        size_t *name = &evidence->names[evidence->name_count++];
        if (!take_size(name, in, 0, walk->cell.row_count - 1, "a row"))
            return false;
    }
    return evidence->name_count >= least || reject(in, "fewer than %zu rows are named", least);
}

static void set_output(struct walk *walk, const struct decision *decision, mpz_srcptr form)
{
    size_t size = walk->cell.size, signal = size + decision->neuron;
    mpq_srcptr slope = walk->net->neurons[decision->neuron].slope;
    for (size_t i = 0; i < size; i++)
        mpz_mul(walk->signals + signal * size + i, form + i,
                decision->sign > 0 ? mpq_denref(slope) : mpq_numref(slope));
    walk->is_known[signal] = true;
}

static void descend(struct walk *walk, struct decision decision)
{
    walk->path[walk->depth++] = decision;
    set_output(walk, &decision, walk->form);
}

static bool check_keep(struct walk *walk, int sign)
{
    size_t j = 0;
    if (!next_word(walk->in) || !take_neuron(&j, walk) || !take_names(walk, 0, walk->cell.size))
        return false;
    if (!proves_sign(&walk->evidence, &walk->cell, walk->form, sign))
        return reject(walk->in, "the named rows do not show that neuron %zu is %s on the cell", j,
                      sign == 0 ? "zero" : (sign > 0 ? "positive" : "negative"));
    descend(walk, (struct decision){j, sign, false});
    return true;
}

static bool check_reach(struct walk *walk, size_t j, const char *side)
{
    if (!take_names(walk, walk->net->inputs, walk->net->inputs))
        return false;
    return proves_reach(&walk->evidence, &walk->cell, walk->form) ||
           reject(walk->in, "the named rows do not show that neuron %zu is ever %s on the cell", j,
                  side);
}

static bool check_split(struct walk *walk)
{
    size_t j = 0, size = walk->cell.size;
    if (!next_word(walk->in) || !take_neuron(&j, walk))
        return false;
    negate(walk->form, walk->form, size);
    if (!check_reach(walk, j, "negative") || !take_keyword(walk->in, "/"))
        return false;
    negate(walk->form, walk->form, size);
    if (!check_reach(walk, j, "positive"))
        return false;
    negate(add_row(&walk->cell, POSITIVE), walk->form, size);
    descend(walk, (struct decision){j, -1, true});
    return true;
}

/* Moves the last split from its negative child to the zero one, or on to the positive one. */
static void next_child(struct walk *walk, struct decision *split)
{
    size_t size = walk->cell.size, last = walk->cell.row_count - 1;
    mpz_ptr row = walk->cell.rows + last * size;
    if (split->sign < 0)
        negate(row, row, size);
    else
        walk->dim++;
    split->sign = split->sign < 0 && walk->dim > walk->min_dim ? 0 : 1;
    if (split->sign == 0)
        walk->dim--;
    walk->cell.conditions[last] = split->sign == 0 ? VANISHING : POSITIVE;
    set_output(walk, split, row);
}

/* Climbs to the next node not yet visited. Returns false if the tree is finished. */
static bool backtrack(struct walk *walk)
{
    for (; walk->depth > 0; walk->depth--) {
        struct decision *last = &walk->path[walk->depth - 1];
        if (last->is_split && last->sign <= 0) {
            next_child(walk, last);
            return true;
        }
        if (last->is_split)
            walk->cell.row_count--;
        walk->is_known[walk->cell.size + last->neuron] = false;
    }
    return false;
}

static bool check_step(struct walk *walk, uintmax_t *cells, bool *unfinished)
{
    struct reader *in = walk->in;
    if (looking_at(in, "+"))
        return check_keep(walk, 1);
    if (looking_at(in, "-"))
        return check_keep(walk, -1);
    if (looking_at(in, "0"))
        return check_keep(walk, 0);
    if (looking_at(in, "split"))
        return check_split(walk);
    if (!looking_at(in, "leaf"))
        return reject(in, "the tree is unfinished: expected '+', '-', '0', 'split' or 'leaf'");
    if (walk->depth < walk->net->neuron_count)
        return reject(in, "a leaf, although some neuron is undecided");
    cells[walk->dim]++;
    *unfinished = backtrack(walk);
    return next_word(in);
}

/* Checks the tree and counts its leaves into checker->cells. */
bool check_tree(struct checker *checker)
{
    struct walk walk;
    walk_init(&walk, checker);
    bool good = true, unfinished = true;
    while (good && unfinished)
        good = check_step(&walk, checker->cells, &unfinished) && next_line(walk.in);
    walk_clear(&walk);
    return good;
}
