#include "support/checking.h"

#include <stdlib.h>

#include "formats/certificate.h"

static bool check_bytes(struct checker *checker, const char *bytes, size_t size, bool exact)
{
    FILE *file = fmemopen((void *)bytes, size, "r");
    if (!file)
        abort();
    checker_init(checker, file, &(struct check_options){.exact = exact});
    bool accepted = check_certificate(checker);
    fclose(file);
    return accepted;
}

bool test_check_bytes(struct checker *checker, const char *bytes, size_t size)
{
    return check_bytes(checker, bytes, size, false);
}

bool test_integers_agree(const struct checker *checker, bool accepted, const char *bytes,
                         size_t size)
{
    struct checker exact;
    bool same = check_bytes(&exact, bytes, size, true) == accepted &&
                exact.in.at.line == checker->in.at.line;
    checker_clear(&exact);
    return same;
}

bool test_claim_is_true(const struct checker *checker, const char *bytes, size_t size)
{
    const struct network *read = &checker->net;
    const struct part *part = checker->parts;
    if (checker->is_closed)
        return read->inputs > 3 || read->function_count > 16 || !test_property_holds(checker, NULL);
    crease_source source = {.bytes = (unsigned char *)bytes, .size = size};
    crease_net net;
    crease_box box;
    crease_counts counts;
    crease_net_init(&net, 0);
    crease_box_init(&box, (slong)read->inputs);
    crease_counts_init(&counts);
    for (size_t b = 0; b < part->bound_count; b++)
        fmpq_set_mpq((b % 2 ? box.high : box.low) + b / 2, part->bounds[b]);
    crease_count_options options = {.box = part->bound_count ? &box : NULL, .cells = true};
    bool same = crease_read_certificate(&net, &source, NULL) == CREASE_OK &&
                crease_count(&counts, &net, &options, NULL) == CREASE_OK;
    for (size_t k = checker->min_dim; same && k <= read->inputs; k++)
        same = fmpz_equal_ui(counts.cells + k, checker->cells[k]);
    crease_counts_clear(&counts);
    crease_box_clear(&box);
    crease_net_clear(&net);
    return same;
}
