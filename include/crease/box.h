/* An open box of inputs. Wherever a box is an argument, NULL stands for all of R^d. */
#ifndef CREASE_BOX_H
#define CREASE_BOX_H

#include <crease/number.h>

CREASE_BEGIN_DECLS

/* The points with low[j] < x_j < high[j] for every j. Where low[j] = high[j], input j is fixed
 * at that value instead. Cells and volumes then have the dimension that is left, and points keep
 * all their coordinates. At least one input must be free. */
typedef struct {
    slong dim;
    fmpq *low, *high;
} crease_box;

/* A box starts as (0, 1)^dim. */
void crease_box_init(crease_box *box, slong dim);
void crease_box_clear(crease_box *box);

/* Reads "LO:HI,LO:HI,...", with one range for each input or one for all. Fails with CREASE_EINPUT
 * on bad text, a reversed range or no free input, and with CREASE_ESHAPE on another number of
 * ranges; the ends are then unspecified. */
crease_status crease_box_parse(crease_box *box, const char *text, crease_error *err);

/* Sets box to the points nearer to `point` than radius in every coordinate. Fails with
 * CREASE_EINPUT unless radius is positive. */
crease_status crease_box_around(crease_box *box, const fmpq *point, const fmpq_t radius,
                                crease_error *err);

/* Narrows box to the points that are in `other` too. Fails with CREASE_EINPUT if there are none;
 * the ends are then unspecified. */
crease_status crease_box_intersect(crease_box *box, const crease_box *other, crease_error *err);

/* Writes the box's centre. For NULL it writes nothing, so zeros stay the centre of R^d. */
void crease_box_centre(fmpq *centre, const crease_box *box);

/* The number of inputs that are not fixed, or -1 for NULL. */
slong crease_box_free_inputs(const crease_box *box);

/* The box as crease_box_parse reads it, or "all" for NULL. The caller frees the text with
 * flint_free. */
char *crease_box_text(const crease_box *box);

/* Whether point lies in box: strictly inside each range, and at each fixed value. */
bool crease_box_contains(const crease_box *box, const fmpq *point);

CREASE_END_DECLS

#endif
