/* Arithmetic on forms. */
#ifndef CREASE_NETWORK_FORMS_H
#define CREASE_NETWORK_FORMS_H

#include <crease/net.h>

/* Whether form is not NULL, and its signals increase strictly from 0 on with non-zero weights. */
bool crease_form_is_valid(const crease_form *form);

/* crease_form_push with a weight of 1. */
void crease_form_push_signal(crease_form *form, slong signal);

/* Multiplies form by factor, which is no part of it. */
void crease_form_scale(crease_form *form, const fmpq_t factor);

/* Sets result, which may be a or b, to a + sign * b, for a sign of 1 or -1. */
void crease_form_add(crease_form *result, const crease_form *a, int sign, const crease_form *b);

#endif
