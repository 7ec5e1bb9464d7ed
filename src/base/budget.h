/* How much memory a job may plan to use. */
#ifndef CREASE_BASE_BUDGET_H
#define CREASE_BASE_BUDGET_H

#include <stddef.h>

/* `asked` bytes or, if that is 0, half of what the machine, the container and ulimit allow. */
double crease_memory_budget(size_t asked);

/* A size for a message, such as "1.5 GB". */
typedef struct {
    char text[32];
} crease_size_text;

crease_size_text crease_size_in_words(double bytes);

#endif
