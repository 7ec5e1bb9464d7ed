/* An open box of inputs. Wherever a box is an argument, NULL stands for all of R^d. */
#ifndef CREASE_BOX_H
#define CREASE_BOX_H

#include <crease/number.h>

CREASE_BEGIN_DECLS

/* The points with low[j] < x_j < high[j] for every j. */
typedef struct {
    slong dim;
    fmpq *low, *high;
} crease_box;

/* A box starts as (0, 1)^dim. */
void crease_box_init(crease_box *box, slong dim);
void crease_box_clear(crease_box *box);

/* Reads "LO:HI,LO:HI,...", with one range for each input or one for all. Fails with CREASE_EINPUT
 * on bad text or an empty range and with CREASE_ESHAPE on another number of ranges; the ends are
 * then unspecified. */
crease_status crease_box_parse(crease_box *box, const char *text, crease_error *err);

/* The box as crease_box_parse reads it. The caller frees the text with flint_free. */
char *crease_box_text(const crease_box *box);

/* Whether point lies strictly inside box. */
bool crease_box_contains(const crease_box *box, const fmpq *point);

CREASE_END_DECLS

#endif
