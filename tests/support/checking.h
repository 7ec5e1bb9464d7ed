/* crease-check's code, run in this process and compared with the engines. */
#ifndef CREASE_TESTS_CHECKING_H
#define CREASE_TESTS_CHECKING_H

#include <crease/certify.h>

#include "checker/checker.h"

/* Initialises checker, and returns whether it accepts the bytes. */
bool test_check_bytes(struct checker *checker, const char *bytes, size_t size);

/* Whether an engine finds the counts that checker accepted, for the network that the library reads
 * from the same bytes. A NUL must follow them. */
bool test_counts_are_true(const struct checker *checker, const char *bytes, size_t size);

#endif
