/* A property of a network: a set of inputs x, given by linear conditions on x and on the outputs
 * y at x. As in VNN-LIB it describes the counterexamples, so a network is safe if it is empty.
 *
 * It is held as a union of cases. A case is a closed box and an and/or of linear conditions. All
 * numbers are exactly those of the text. */
#ifndef CREASE_PROPERTY_H
#define CREASE_PROPERTY_H

#include <crease/box.h>
#include <crease/net.h>

CREASE_BEGIN_DECLS

#define CREASE_PROPERTY_MAX_DEPTH 64    /* of the parentheses */
#define CREASE_PROPERTY_MAX_CASES 65536 /* when the `or`s that bound inputs are multiplied out */

/* Neither ever changes. All that a property lends lives as long as it does. */
typedef struct crease_property crease_property;
typedef struct crease_condition crease_condition;

typedef enum {
    CREASE_ALL_OF,        /* its parts hold; true if there are none */
    CREASE_ANY_OF,        /* its parts holds; false if there are none */
    CREASE_AT_LEAST_ZERO, /* form >= 0 */
    CREASE_ABOVE_ZERO     /* form > 0 */
} crease_condition_kind;

/* Each sets *property to a new one, from VNN-LIB 1.0 in a file or in a string, for a network with
 * as many inputs and outputs as net. On failure it is NULL, and the message names the file, the
 * line and the cause: CREASE_EINPUT for bad text, CREASE_EUNSUPPORTED for a condition that is not
 * linear, CREASE_ESHAPE for variables that are not net's, and CREASE_ELIMIT. */
crease_status crease_property_read(crease_property **property, const char *path,
                                   const crease_net *net, crease_error *err);
crease_status crease_property_parse(crease_property **property, const char *text,
                                    const crease_net *net, crease_error *err);
void crease_property_free(crease_property *property);

/* Each is 0 for NULL. A case whose box is empty is left out, so there may be none. */
slong crease_property_inputs(const crease_property *property);
slong crease_property_outputs(const crease_property *property);
slong crease_property_cases(const crease_property *property);

/* The box of a case, to be taken as closed; every input may be fixed. It is NULL, for R^d, if some
 * input lacks a bound, or if there is no such case. */
const crease_box *crease_property_box(const crease_property *property, slong number);

/* What else the case asks, or NULL if there is no such case. That includes any bound which the box
 * does not express: a strict one, or all of them on R^d. */
const crease_condition *crease_property_condition(const crease_property *property, slong number);

/* Whether the property has this input, given the outputs there. */
bool crease_property_holds(const crease_property *property, const fmpq *input, const fmpq *output);

/* NULL is taken for an empty CREASE_ANY_OF. */
crease_condition_kind crease_condition_kind_of(const crease_condition *condition);
slong crease_condition_parts(const crease_condition *condition);

/* NULL if there is no such part. */
const crease_condition *crease_condition_part(const crease_condition *condition, slong number);

/* The form of a comparison, or else NULL. X_i is its signal i, and Y_j is signal inputs + j. It may
 * be constant. */
const crease_form *crease_condition_form(const crease_condition *condition);

CREASE_END_DECLS

#endif
