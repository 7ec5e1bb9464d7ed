/* The certificate from its first line to its last. */
#include "checker.h"

#include <errno.h>
#include <stdlib.h>

void checker_init(struct checker *checker, FILE *file, const struct check_options *options)
{
    *checker = (struct checker){.in = {.file = file, .at.line = 1}, .options = *options};
    checker->in.word = new_array(MAX_WORD + 1, 1);
    checker->cells = new_array(MAX_INPUTS + 1, sizeof *checker->cells);
}

void checker_clear(struct checker *checker)
{
    network_clear(&checker->net);
    for (size_t p = 0; p < checker->part_count; p++)
        part_clear(&checker->parts[p]);
    free(checker->parts);
    free(checker->in.word);
    free(checker->cells);
}

static bool read_version(struct checker *checker)
{
    struct reader *in = &checker->in;
    if (!first_line(in) || !take_keyword(in, "crease-certificate"))
        return false;
    checker->is_closed = looking_at(in, "2");
    if (!checker->is_closed && !looking_at(in, "1"))
        return reject(in, "this checker reads version 1 and version 2 of the format only");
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
    if (!read_version(checker) || !read_network(&checker->net, in))
        return false;
    bool proved = checker->is_closed ? read_property(checker) && check_trees(checker)
                                     : read_domain(checker) && read_min_dim(checker) &&
                                           check_trees(checker) && check_claims(checker);
    return proved && take_keyword(in, "end") && last_line(in);
}

enum check_verdict check_stream(FILE *report, FILE *certificate,
                                const struct check_options *options, struct check_rejection *why)
{
    struct checker checker;
    checker_init(&checker, certificate, options);
    enum check_verdict verdict = check_certificate(&checker) ? CHECK_ACCEPTED : CHECK_REJECTED;
    int cause = errno;
    if (ferror(certificate))
        verdict = CHECK_UNREADABLE;
    else if (checker.stopped)
        verdict = CHECK_STOPPED;
    else if (verdict == CHECK_ACCEPTED)
        report_acceptance(report, &checker);
    else
        report_rejection(report, &checker);
    *why = checker.in.at;
    checker_clear(&checker);
    errno = cause;
    return verdict;
}
