/* A VNN-LIB property as and/or of linear conditions, and the box that it puts the inputs in. */
#ifndef CREASE_FORMATS_VNNLIB_H
#define CREASE_FORMATS_VNNLIB_H

#include <crease/property.h>
#include <crease/vnnlib.h>

#include "base/file.h"

#define CREASE_VNNLIB_MAX_BYTES ((size_t)1 << 27)
#define CREASE_VNNLIB_MAX_NUMBER_BYTES (1L << 15)
#define CREASE_VNNLIB_MAX_WORK (1L << 30) /* the bytes of all forms, those on the way included */

/* In an array of them, the first part of a condition comes right after it, and each next at the
 * `end` of the last. */
struct crease_condition {
    crease_condition_kind kind;
    long line;
    slong end;        /* the index after it and its parts */
    crease_form form; /* X_i is variable i, and Y_j is variable inputs + j; 0 if it has none */
    slong count;      /* the parts as a list, which only a crease_property makes */
    const crease_condition **parts;
};

/* Condition 0 is the conjunction of all the assertions. */
typedef struct {
    slong inputs, outputs;
    slong inputs_named; /* no X_i has i >= this */
    bool declares;
    slong count, capacity;
    crease_condition *conditions;
} crease_assertions;

/* For `outputs`: allows any Y_j, and takes for true what is not linear but names no input. */
#define CREASE_IGNORE_OUTPUTS (-1)

/* Initialises assertions for a network of that shape; clear them either way. A message names the
 * line and the cause; the caller adds the file. */
crease_status crease_assertions_parse(crease_assertions *assertions, const crease_source *source,
                                      slong inputs, slong outputs, crease_error *err);
void crease_assertions_clear(crease_assertions *assertions);

/* If the condition bounds input j alone, returns 2 j for a lower bound or 2 j + 1 for an upper, and
 * unless value is NULL sets it to the bound. Otherwise returns -1. */
slong crease_condition_bound(fmpq *value, const crease_condition *condition, slong inputs);

/* crease_property_read for a file in memory, whose name the caller adds to a message. */
crease_status crease_read_property(crease_property **property, const crease_source *source,
                                   slong inputs, slong outputs, crease_error *err);

/* crease_vnnlib_read_box for a file in memory, whose name the caller adds to a message. */
crease_status crease_read_vnnlib(crease_box *box, const crease_source *source, crease_error *err);

#endif
