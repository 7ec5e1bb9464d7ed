/* Points in delimited text. */
// Seeds: data/examples/*.csv
#include "fuzz/fuzz.h"

#include "formats/points_grid.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    crease_source source = fuzz_source(data, size, "points.csv");
    crease_points points = {0};
    crease_points_options options = {.label = size % 2 ? "label" : NULL,
                                     .header = (crease_header)(size / 2 % 3)};
    crease_error err;
    crease_points_from_text(&points, &source, &options, &err);
    crease_points_clear(&points);
    crease_source_clear(&source);
    return 0;
}
