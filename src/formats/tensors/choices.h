/* Enumerating the readings of a file. The code that works out a chain asks wherever the file leaves
 * something open, and is run again for each combination of answers. */
#ifndef CREASE_FORMATS_TENSORS_CHOICES_H
#define CREASE_FORMATS_TENSORS_CHOICES_H

#include <stdbool.h>

#include "formats/tensors/phrase.h"

enum { CREASE_MAX_CHOICES = 32 };

/* It starts zeroed. */
typedef struct {
    int asked;
    int answers[CREASE_MAX_CHOICES], options[CREASE_MAX_CHOICES];
    crease_phrase question;   /* the first that was asked */
    crease_phrase suspicions; /* the first few reasons to doubt that the model is a plain chain */
    int suspicion_count;
    bool about_steps;  /* the readings differ in more than the layout */
    bool about_layout; /* a reading must name its layout */
    bool incomplete;   /* there are readings beyond those offered */
} crease_choices;

/* Returns one of 0 .. options - 1. The question completes "the file does not settle ...". */
int crease_choose(crease_choices *choices, int options, const char *question, ...)
    __attribute__((format(printf, 3, 4)));

/* Records a reason, and goes on as if there were none. */
void crease_suspect(crease_choices *choices, const char *reason, ...)
    __attribute__((format(printf, 2, 3)));

/* Prepares the next run. Returns false after the last. */
bool crease_choices_advance(crease_choices *choices);

#endif
