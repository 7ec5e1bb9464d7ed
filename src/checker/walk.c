/* Walks a tree depth first, holding only the path to the current node.
 *
 * In a count, the cell is not empty, has dimension `dim`, and is exactly the set of points of the
 * domain that give the decided neurons their signs. Closed cells only cover the domain. */
#include "checker.h"

#include <stdlib.h>

struct walk {
    struct reader *in;
    const struct checker *checker;
    const struct part *part;
    size_t dim, root_length;
    struct path path;
    struct evidence evidence;
};

static size_t decided(const struct walk *walk)
{
    return walk->path.length - walk->root_length;
}

static struct entry *last_entry(const struct walk *walk)
{
    return &walk->path.entries[walk->path.length - 1];
}

/* Takes the number of an undecided neuron, and puts it on the path. */
static bool take_neuron(size_t *j, struct walk *walk)
{
    const struct network *net = &walk->checker->net;
    if (decided(walk) == net->neuron_count)
        return reject(walk->in, "expected 'leaf', since every neuron is decided");
    if (!take_size(j, walk->in, 0, net->neuron_count - 1, "a neuron"))
        return false;
    if (walk->path.places[1 + net->inputs + *j] != NOWHERE)
        return reject(walk->in, "neuron %zu is already decided", *j);
    return path_push(&walk->path, *j) ||
           reject(walk->in, "neuron %zu reads a neuron that is not yet decided", *j);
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
        if (!take_size(name, in, 0, walk->path.row_count - 1, "a row"))
            return false;
    }
    return evidence->name_count >= least || reject(in, "fewer than %zu rows are named", least);
}

static bool shows_sign(struct walk *walk, size_t place, int sign)
{
    return surely_proves_sign(&walk->evidence, &walk->path, place, sign) ||
           proves_sign(&walk->evidence, &walk->path, place, sign, walk->checker->is_closed);
}

static bool check_keep(struct walk *walk, int sign)
{
    size_t j = 0;
    if (!next_word(walk->in) || !take_neuron(&j, walk) || !take_names(walk, 0, walk->path.size))
        return false;
    last_entry(walk)->sign = sign;
    return shows_sign(walk, walk->path.length - 1, sign) ||
           reject(walk->in, "the named rows do not show that neuron %zu is %s on the cell", j,
                  sign == 0 ? "zero" : (sign > 0 ? "positive" : "negative"));
}

static bool check_reach(struct walk *walk, size_t j, int sign)
{
    size_t inputs = walk->path.size - 1, place = walk->path.length - 1;
    if (!take_names(walk, inputs, inputs))
        return false;
    return surely_proves_reach(&walk->evidence, &walk->path, place, sign) ||
           proves_reach(&walk->evidence, &walk->path, place, sign) ||
           reject(walk->in, "the named rows do not show that neuron %zu is ever %s on the cell", j,
                  sign > 0 ? "positive" : "negative");
}

static bool check_split(struct walk *walk)
{
    size_t j = 0;
    if (!next_word(walk->in) || !take_neuron(&j, walk))
        return false;
    if (!walk->checker->is_closed &&
        !(check_reach(walk, j, -1) && take_keyword(walk->in, "/") && check_reach(walk, j, 1)))
        return false;
    last_entry(walk)->sign = -1;
    last_entry(walk)->is_split = true;
    path_add_row(&walk->path, -1, POSITIVE);
    return true;
}

/* Moves the last split from its negative child to the zero one, or on to the positive one. */
static void next_child(struct walk *walk)
{
    struct entry *split = last_entry(walk);
    if (split->sign == 0)
        walk->dim++;
    bool has_middle = !walk->checker->is_closed && walk->dim > walk->checker->min_dim;
    split->sign = split->sign < 0 && has_middle ? 0 : 1;
    if (split->sign == 0)
        walk->dim--;
    walk->path.row_count--;
    path_add_row(&walk->path, 1, split->sign == 0 ? VANISHING : POSITIVE);
}

/* Climbs to the next node not yet visited. Returns false if the tree is finished. */
static bool backtrack(struct walk *walk)
{
    for (; decided(walk) > 0; path_pop(&walk->path)) {
        if (last_entry(walk)->is_split && last_entry(walk)->sign <= 0) {
            next_child(walk);
            return true;
        }
    }
    return false;
}

/* The first row named is above zero wherever the case holds, and the others show that it is not. */
static bool check_refutation(struct walk *walk, size_t number)
{
    struct path *path = &walk->path;
    struct span conditions = walk->part->cases[number];
    for (size_t c = conditions.first; c < conditions.end; c++) {
        path_push(path, c);
        path_add_row(path, 1, POSITIVE);
    }
    size_t first = 0;
    if (!take_size(&first, walk->in, 0, path->row_count - 1, "a row") ||
        !take_names(walk, 0, path->size))
        return false;
    size_t place = path->rows[first].place;
    if (first != 0 && !path->entries[place].function->is_strict)
        return reject(walk->in, "row %zu is not strict", first);
    if (!shows_sign(walk, place, -1))
        return reject(walk->in, "the named rows do not refute case %zu on the cell", number);
    for (size_t c = conditions.first; c < conditions.end; c++)
        path_pop(path);
    return true;
}

/* Leaves the outputs on the path, for backtrack to remove. */
static bool check_refutations(struct walk *walk)
{
    const struct network *net = &walk->checker->net;
    for (size_t k = 0; k < net->output_count; k++)
        path_push(&walk->path, net->neuron_count + k);
    for (size_t c = 0; c < walk->part->case_count; c++)
        if ((c > 0 && !take_keyword(walk->in, "/")) || !check_refutation(walk, c))
            return false;
    return true;
}

static bool check_step(struct walk *walk, uintmax_t *cells, bool *unfinished)
{
    struct reader *in = walk->in;
    bool is_closed = walk->checker->is_closed;
    if (looking_at(in, "+") || looking_at(in, "-"))
        return check_keep(walk, looking_at(in, "+") ? 1 : -1);
    if (looking_at(in, "0") && !is_closed)
        return check_keep(walk, 0);
    if (looking_at(in, "split"))
        return check_split(walk);
    if (!looking_at(in, "leaf"))
        return reject(in, "the tree is unfinished: expected '+', '-', %s'split' or 'leaf'",
                      is_closed ? "" : "'0', ");
    if (decided(walk) < walk->checker->net.neuron_count)
        return reject(in, "a leaf, although some neuron is undecided");
    if (!next_word(in) || (is_closed && !check_refutations(walk)))
        return false;
    cells[walk->dim]++;
    *unfinished = backtrack(walk);
    return true;
}

static bool check_tree(struct walk *walk, struct checker *checker)
{
    const struct check_options *options = &checker->options;
    path_start(&walk->path, walk->part, checker->is_closed);
    walk->root_length = walk->path.length;
    walk->dim = checker->net.inputs;
    for (bool unfinished = true; unfinished;) {
        checker->stopped = options->stop && options->stop(options->context);
        if (checker->stopped || !check_step(walk, checker->cells, &unfinished) ||
            !next_line(walk->in))
            return false;
    }
    return true;
}

/* Checks one tree for each part, and counts the leaves into checker->cells. */
bool check_trees(struct checker *checker)
{
    size_t size = checker->net.inputs + 1;
    struct walk walk = {.in = &checker->in, .checker = checker};
    struct evidence *evidence = &walk.evidence;
    path_init(&walk.path, checker);
    evidence->names = new_array(size, sizeof *evidence->names);
    evidence->matrix = new_integers(size * (size + 1));
    evidence->solution = new_integers(size + 1);
    mpz_init(evidence->sum);
    bool good = true;
    for (size_t p = 0; good && p < checker->part_count; p++) {
        walk.part = &checker->parts[p];
        good = check_tree(&walk, checker);
    }
    path_clear(&walk.path);
    free(evidence->names);
    free_integers(evidence->matrix, size * (size + 1));
    free_integers(evidence->solution, size + 1);
    mpz_clear(evidence->sum);
    return good;
}
