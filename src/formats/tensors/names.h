/* What the names of tensors say. A word is a run of letters, compared in any letter case. */
#ifndef CREASE_FORMATS_TENSORS_NAMES_H
#define CREASE_FORMATS_TENSORS_NAMES_H

#include <crease/read.h>

#include "formats/tensors/flow.h"

typedef struct {
    const char *start;
    size_t length;
} crease_word;

/* The first word of text, or one of length 0. */
crease_word crease_name_word(const char *text);

/* Whether word is among `words`, which blanks separate. */
bool crease_word_is_among(crease_word word, const char *words);

/* The last word of name that is among `words`, which blanks separate; else one of length 0. */
crease_word crease_name_find(const char *name, const char *words);

/* Whether name is exactly one of `patterns`, which blanks separate. A pattern's closing '#' stands
 * for the "1d", "2d" or "3d" of a class, in either letter case. */
bool crease_name_matches(const char *name, const char *patterns);

/* Orders names as people do, with "fc2" before "fc10". Sets *by_number, unless it is NULL, to
 * whether they first differ in a number. */
int crease_name_compare(bool *by_number, const char *a, const char *b);

/* The length of name without its closing digits. */
size_t crease_name_stem(const char *name);

/* What follows "PREFIX." or "PREFIX/" at the start of name, or NULL. */
const char *crease_name_after(const char *name, const char *prefix);

typedef enum {
    CREASE_USE_UNKNOWN,
    CREASE_USE_PLAIN,
    CREASE_USE_DERIVED, /* the main tensor of a weight that has factors */
    CREASE_USE_FACTOR,
    CREASE_USE_NONE /* only training reads it */
} crease_use;

typedef struct {
    crease_use use;
    crease_part part;
    crease_factor factor;
    crease_layout custom; /* of the framework that names tensors so, if any does */
    char *layer;          /* the same for all tensors of a layer; free it with flint_free */
} crease_meaning;

/* Puts a tensor that is plain, derived or a factor among a layer's parts. Returns false, changing
 * nothing, if its place is taken. */
bool crease_meaning_assign(crease_weight *parts, const crease_meaning *meaning, const char *name,
                           const crease_array *array);

/* Reads "fc1.weight", "dense/kernel:0", "W1", "layer_2_bias", "coefs.0" and the like. */
crease_meaning crease_name_meaning(const char *name);

#endif
