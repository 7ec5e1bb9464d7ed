/* Points and their labels, in delimited text and in arrays. */
// Seeds: data/examples/*.csv tests/fixtures/points/*.np? tests/fixtures/points/*.pt
#include "fuzz/fuzz.h"

#include "formats/points_readers.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    crease_source source = fuzz_source(data, size, "points.csv");
    crease_points points = {0};
    crease_points_options options = {.label = size % 2 ? "label" : NULL,
                                     .header = (crease_header)(size / 2 % 3),
                                     .coordinates = size % 5 ? NULL : "2-last,1",
                                     .one_input = size % 7 == 0};
    crease_error err;
    crease_points_from_source(&points, &source, &options, &err);
    crease_points_clear(&points);
    if (crease_points_allocate(&points, 3, 1, &err) == CREASE_OK)
        (crease_holds_arrays(&source) ? crease_labels_from_arrays : crease_labels_from_text)(
            &points, &source, options.label, &err);
    crease_points_clear(&points);
    crease_source_clear(&source);
    return 0;
}
