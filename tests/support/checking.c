#include "support/checking.h"

#include <stdlib.h>

#include "formats/certificate.h"

bool test_check_bytes(struct checker *checker, const char *bytes, size_t size)
{
    FILE *file = fmemopen((void *)bytes, size, "r");
    if (!file)
        abort();
    checker_init(checker, file, &(struct check_options){0});
    bool accepted = check_certificate(checker);
    fclose(file);
    return accepted;
}

bool test_counts_are_true(const struct checker *checker, const char *bytes, size_t size)
{
    const struct network *read = &checker->net;
    const struct part *part = checker->parts;
    if (checker->is_closed)
        return true;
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
