/* What the fuzz targets share. run.sh explains how to add one. */
#ifndef CREASE_TESTS_FUZZ_H
#define CREASE_TESTS_FUZZ_H

#include <crease/net.h>

#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/memory.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* A copy of the input as a file in memory, to be released with crease_source_clear. */
static inline crease_source fuzz_source(const uint8_t *data, size_t size, const char *path)
{
    unsigned char *bytes = calloc(size + 1, 1);
    if (!bytes)
        abort();
    return (crease_source){.path = path, .bytes = memcpy(bytes, data, size), .size = size};
}

/* Evaluates a network that was accepted, so that the sanitizers see any term out of range. */
static inline void fuzz_use_net(const crease_net *net)
{
    fmpq *values = crease_rationals_new(net->dim + net->outputs);
    crease_net_eval(values + net->dim, NULL, NULL, net, values);
    crease_rationals_free(values, net->dim + net->outputs);
}

#endif
