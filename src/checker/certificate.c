/* The certificate from its first line to its last. */
#include "checker.h"

#include <stdlib.h>

void checker_init(struct checker *checker, FILE *file)
{
    *checker = (struct checker){.in = {.file = file, .line = 1}};
    checker->in.word = new_array(MAX_WORD + 1, 1);
    checker->cells = new_array(MAX_INPUTS + 1, sizeof *checker->cells);
}

void checker_clear(struct checker *checker)
{
    network_clear(&checker->net);
    free(checker->in.word);
    free(checker->cells);
}

static bool check_version(struct reader *in)
{
    if (!first_line(in) || !take_keyword(in, "crease-certificate"))
        return false;
    if (!looking_at(in, "1"))
        return reject(in, "this checker reads version 1 of the format only");
    return next_word(in) && next_line(in);
}

static bool read_min_dim(struct checker *checker)
{
    struct reader *in = &checker->in;
    return take_keyword(in, "min-dim") &&
           take_size(&checker->min_dim, in, 0, checker->net.inputs, "a dimension") && next_line(in);
}

static bool check_claims(struct checker *checker)
{
    struct reader *in = &checker->in;
    if (!take_keyword(in, "cells"))
        return false;
    for (size_t k = checker->min_dim; k <= checker->net.inputs; k++) {
        uintmax_t claimed = 0;
        if (!take_count(&claimed, in, 0, MAX_COUNT, "a number of cells"))
            return false;
        if (claimed != checker->cells[k])
            return reject(in, "%ju cells of dimension %zu are claimed, but the tree has %ju",
                          claimed, k, checker->cells[k]);
    }
    return next_line(in);
}

bool check_certificate(struct checker *checker)
{
    struct reader *in = &checker->in;
    return check_version(in) && read_network(&checker->net, in) && read_min_dim(checker) &&
           check_tree(checker) && check_claims(checker) && take_keyword(in, "end") && last_line(in);
}
