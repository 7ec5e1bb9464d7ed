/* crease-check's code, run in this process and compared with the engines. */
#ifndef CREASE_TESTS_CHECKING_H
#define CREASE_TESTS_CHECKING_H

#include <crease/certify.h>

#include "checker/checker.h"

/* Initialises checker, and returns whether it accepts the bytes. */
bool test_check_bytes(struct checker *checker, const char *bytes, size_t size);

/* Whether the checker gives the same verdict, on the same line, without doubles. */
bool test_integers_agree(const struct checker *checker, bool accepted, const char *bytes,
                         size_t size);

/* Whether what checker accepted is true. An engine must find the same counts, for the network that
 * the library reads from the same bytes; a NUL must follow them. A property must have no solution,
 * which is tested only up to 3 inputs and 16 functions. */
bool test_claim_is_true(const struct checker *checker, const char *bytes, size_t size);

/* satisfying.c: whether the property that checker has read holds at `point` or, if that is NULL,
 * anywhere. It tries every pattern of signs, by Fourier and Motzkin's elimination. */
bool test_property_holds(const struct checker *checker, const fmpq *point);

#endif
