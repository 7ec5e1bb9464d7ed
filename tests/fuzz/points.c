/* Points in CSV and .npy. The reader takes a path, so the input becomes a file in memory. */
// Seeds: tests/fixtures/tensors/points.*
#include "fuzz/fuzz.h"

#include <sys/mman.h>
#include <unistd.h>

#include "formats/points.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    int file = memfd_create("points", 0);
    if (file < 0 || write(file, data, size) != (ssize_t)size)
        abort();
    char *path = crease_format("/dev/fd/%d", file);
    const crease_points_options choices[] = {{0},
                                             {.label = "label", .header = CREASE_HEADER_YES},
                                             {.label = "1", .header = CREASE_HEADER_NO}};
    for (size_t k = 0; k < sizeof choices / sizeof choices[0]; k++) {
        crease_points points;
        crease_error err;
        crease_points_read(&points, path, choices + k, &err);
        crease_points_clear(&points);
    }
    flint_free(path);
    close(file);
    return 0;
}
