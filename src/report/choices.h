/* A list of names that an option takes, such as a table's columns. */
#ifndef CREASE_REPORT_CHOICES_H
#define CREASE_REPORT_CHOICES_H

#include <crease/status.h>

typedef struct {
    const char *option, *noun;
    int count;
    const char *const *names, *const *synonyms; /* the second may be NULL */
} crease_menu;

/* Lists the numbers of the names in text, between commas or blanks, in either case. Fails with
 * CREASE_EINPUT if there is none, or one is unknown or repeated. */
crease_status crease_read_choices(int *chosen, int *count, const char *text,
                                  const crease_menu *choices, crease_error *err);

#endif
