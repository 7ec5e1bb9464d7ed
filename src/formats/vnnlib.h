/* A VNN-LIB property as and/or of linear conditions, and the box that it puts the inputs in. */
#ifndef CREASE_FORMATS_VNNLIB_H
#define CREASE_FORMATS_VNNLIB_H

#include <crease/net.h>
#include <crease/vnnlib.h>

#include "base/file.h"

#define CREASE_VNNLIB_MAX_BYTES ((size_t)1 << 27)
#define CREASE_VNNLIB_MAX_DEPTH 64
#define CREASE_VNNLIB_MAX_NUMBER_BYTES (1L << 15)
#define CREASE_VNNLIB_MAX_WORK (1L << 30) /* the bytes of all forms, those on the way included */

typedef enum {
    CREASE_ALL,          /* of its parts hold; true if there are none */
    CREASE_ANY,          /* of its parts holds; false if there are none */
    CREASE_NOT_NEGATIVE, /* form >= 0 */
    CREASE_POSITIVE,     /* form > 0 */
    CREASE_NOT_LINEAR    /* something else, which mentions no input */
} crease_condition_kind;

/* The first part of a condition comes right after it, and each next at the `end` of the last. */
typedef struct {
    crease_condition_kind kind;
    long line;
    slong end;        /* the index after it and its parts */
    crease_form form; /* X_i is variable i, and Y_j is variable inputs + j; 0 if it has none */
} crease_condition;

/* Condition 0 is the conjunction of all the assertions. */
typedef struct {
    slong inputs, outputs; /* no Y_j has j >= outputs */
    slong count, capacity;
    crease_condition *conditions;
} crease_property;

/* Initialises property for a network of so many inputs; clear it either way. A message names the
 * line and the cause; the caller adds the file. */
crease_status crease_property_parse(crease_property *property, const crease_source *source,
                                    slong inputs, crease_error *err);
void crease_property_clear(crease_property *property);

/* crease_vnnlib_read_box for a file in memory, whose name the caller adds to a message. */
crease_status crease_read_vnnlib(crease_box *box, const crease_source *source, crease_error *err);

#endif
