/* The checker as one function, which crease-check wraps. It keeps no state between calls, so any
 * number of threads may call it. Running out of memory aborts, here as in GMP. */
#ifndef CHECKER_CHECK_H
#define CHECKER_CHECK_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

enum check_verdict {
    CHECK_ACCEPTED,
    CHECK_REJECTED,
    CHECK_UNREADABLE, /* errno has the cause */
    CHECK_STOPPED
};

struct check_options {
    bool json;
    bool exact;                  /* decide every step in integers */
    bool (*stop)(void *context); /* asked before each step; may be NULL */
    void *context;
};

struct check_rejection {
    uintmax_t line;
    char reason[200];
};

/* Reads a certificate, and writes to `report` what it proves. A rejection fills `why`, and is
 * reported only in JSON. No other thread may use the certificate's stream meanwhile. */
enum check_verdict check_stream(FILE *report, FILE *certificate,
                                const struct check_options *options, struct check_rejection *why);

#endif
