/* Reading a model file's bytes, for the targets that go through the choice of a reader. */
#ifndef CREASE_TESTS_FUZZ_MODEL_H
#define CREASE_TESTS_FUZZ_MODEL_H

#include "fuzz/fuzz.h"

#include "formats/tensors/readers.h"

/* Tries the options that the seeds need until one reading succeeds, and clears source. */
static inline void fuzz_read_model(crease_source *source)
{
    static const crease_read_options choices[] = {
        {0},
        {.input_shape = "2,4,4"},
        {.model_key = "model"},
        {.layers = "0,act,1,2", .layout = CREASE_LAYOUT_OUT_IN}};
    crease_net net;
    crease_net_init(&net, 0);
    crease_error err;
    for (size_t k = 0; k < sizeof choices / sizeof choices[0]; k++) {
        crease_status status = crease_read_source(&net, source, choices + k, &err);
        if (status == CREASE_OK)
            fuzz_use_net(&net);
        if (status != CREASE_EAMBIGUOUS && status != CREASE_EUNSUPPORTED)
            break;
    }
    crease_net_clear(&net);
    crease_source_clear(source);
}

#endif
