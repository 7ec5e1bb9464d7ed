/* The state of a node, as a stack of entries: the constant, the inputs and the walls, then the
 * neurons in the order of their steps, and at a leaf the outputs and the conditions of one case.
 *
 * On the cell, each entry's function times its scale equals its form in integers. One more positive
 * number multiplies all of those forms, and is the constant's own. */
#include "checker.h"

#include <stdlib.h>

static size_t signal_count(const struct network *net)
{
    return 1 + net->inputs + net->neuron_count + net->output_count;
}

static size_t most_conditions(const struct checker *checker)
{
    size_t most = 0;
    for (const struct part *part = checker->parts; part < checker->parts + checker->part_count;
         part++)
        for (size_t c = 0; c < part->case_count; c++)
            if (most < part->cases[c].end - part->cases[c].first)
                most = part->cases[c].end - part->cases[c].first;
    return most;
}

void path_init(struct path *path, const struct checker *checker)
{
    const struct network *net = &checker->net;
    size_t room = 1 + 3 * net->inputs + net->neuron_count;
    if (checker->is_closed)
        room += net->output_count + most_conditions(checker);
    *path = (struct path){.net = net, .room = room};
    path->entries = new_array(room, sizeof *path->entries);
    path->rows = new_array(room, sizeof *path->rows);
    path->places = new_array(signal_count(net), sizeof *path->places);
    path->forms = new_integers(room * (1 + net->inputs));
    room += MAX_ROUGH_SIZE;
    path->rough_forms = new_array(room * (MAX_ROUGH_SIZE + 2), sizeof *path->rough_forms);
    path->made_at = new_array(room, sizeof *path->made_at);
    path->bases = new_bases();
    path->is_waist = find_waists(net);
    path->is_exact = checker->options.exact;
}

void path_clear(struct path *path)
{
    free(path->entries);
    free(path->rows);
    free(path->places);
    free_integers(path->forms, path->room * (1 + path->net->inputs));
    free(path->rough_forms);
    free(path->made_at);
    free(path->bases);
    free(path->is_waist);
}

static bool is_fixed(const struct part *part, size_t input)
{
    return part->bounds && mpq_equal(part->bounds[2 * input], part->bounds[2 * input + 1]);
}

/* Writes the forms of the constant and of the inputs. */
static void set_inputs(struct path *path, const struct part *part)
{
    size_t inputs = path->net->inputs, size = 1;
    for (size_t i = 0; i < inputs; i++)
        size += !is_fixed(part, i);
    path->size = size;
    for (size_t i = 0; i < (1 + inputs) * size; i++)
        mpz_set_ui(path->forms + i, i == 0);
    mpz_ptr one = path->forms;
    for (size_t i = 0; i < inputs; i++)
        if (is_fixed(part, i))
            mpz_lcm(one, one, mpq_denref(part->bounds[2 * i]));
    for (size_t i = 0, column = 1; i < inputs; i++) {
        mpz_ptr form = path->forms + (1 + i) * size;
        if (is_fixed(part, i)) {
            mpz_divexact(form, one, mpq_denref(part->bounds[2 * i]));
            mpz_mul(form, form, mpq_numref(part->bounds[2 * i]));
        } else {
            mpz_set(form + column++, one);
        }
    }
}

/* Moves to the root of a part's tree. */
void path_start(struct path *path, const struct part *part, bool is_closed)
{
    set_inputs(path, part);
    for (size_t signal = 0; signal < signal_count(path->net); signal++)
        path->places[signal] = signal <= path->net->inputs ? signal : NOWHERE;
    path->length = path->row_count = path->settled = 0;
    while (path->length <= path->net->inputs) {
        path->entries[path->length++] = (struct entry){.sign = 1};
        if (path->length == 1 || !is_closed)
            path_add_row(path, 1, path->length == 1 ? POSITIVE : FREE);
    }
    path->exact_length = path->length;
    rough_start(path);
    for (size_t wall = part->walls.first; wall < part->walls.end; wall++) {
        path_push(path, wall);
        path_add_row(path, 1, POSITIVE);
    }
}

/* A function's signals increase, so those before `settled` need no look. */
static bool reads_only_decided(struct path *path, const struct function *function)
{
    const struct rough_term *terms = path->net->rough_terms;
    size_t t = function->end_term - 1;
    while (path->settled <= terms[t].signal && path->places[path->settled] != NOWHERE)
        path->settled++;
    for (; terms[t].signal >= path->settled; t--) /* The bias, with signal 0, ends this. */
        if (path->places[terms[t].signal] == NOWHERE)
            return false;
    return true;
}

/* Appends a function, with the sign +. Returns false if it reads a signal that is undecided. */
bool path_push(struct path *path, size_t function)
{
    const struct network *net = path->net;
    const struct function *pushed = &net->functions[function];
    if (!reads_only_decided(path, pushed))
        return false;
    if (function < net->neuron_count + net->output_count)
        path->places[1 + net->inputs + function] = path->length;
    path->entries[path->length++] = (struct entry){.function = pushed, .sign = 1};
    rough_derive(path, path->length - 1);
    return true;
}

/* Removes the last entry, and its row if it has one. */
void path_pop(struct path *path)
{
    const struct network *net = path->net;
    size_t function = (size_t)(path->entries[--path->length].function - net->functions);
    if (function < net->neuron_count + net->output_count)
        path->places[1 + net->inputs + function] = NOWHERE;
    if (path->settled > 1 + net->inputs + function)
        path->settled = 1 + net->inputs + function;
    path->row_count -= path->rows[path->row_count - 1].place == path->length;
    if (path->exact_length > path->length)
        path->exact_length = path->length;
}

/* Makes a row of the last entry. */
void path_add_row(struct path *path, int side, enum condition condition)
{
    path->rows[path->row_count++] = (struct row){path->length - 1, side, condition};
}

static void derive(struct path *path, size_t place)
{
    const struct function *function = path->entries[place].function;
    size_t size = path->size;
    mpz_ptr form = path->forms + place * size;
    for (size_t i = 0; i < size; i++)
        mpz_set_ui(form + i, 0);
    for (size_t t = function->first_term; t < function->end_term; t++) {
        const struct term *term = &path->net->terms[t];
        size_t source = path->places[term->signal];
        mpz_srcptr factor = term->factor[path->entries[source].sign > 0];
        for (size_t i = 0; i < size && mpz_sgn(factor) != 0; i++)
            mpz_addmul(form + i, factor, path->forms + source * size + i);
    }
}

/* An entry's form in integers. Only the last entry's sign ever changes, so the form holds until the
 * entry is removed. */
mpz_srcptr path_form(struct path *path, size_t place)
{
    for (; path->exact_length <= place; path->exact_length++)
        derive(path, path->exact_length);
    return path->forms + place * path->size;
}
