/* Colours that colour-blind readers can tell apart. */
#ifndef CREASE_REPORT_PALETTE_H
#define CREASE_REPORT_PALETTE_H

#include "report/figure.h"

/* Okabe and Ito's eight colours for categories, then a violet and a brown. They repeat after
 * CREASE_CATEGORIES. */
#define CREASE_CATEGORIES 10
crease_colour crease_category_colour(slong index);

/* A pale ground for a class, on which lines and symbols stand out. It matches the category's
 * hue, differs in lightness from the hues near it, and is darker in the second round. */
crease_colour crease_class_colour(slong index);

/* A ground for amounts from 0 to 1, which darkens steadily and so reads in grey too. */
crease_colour crease_amount_colour(double amount);

/* The line for the creases of one of `layers` layers: the later, the thinner and lighter. */
crease_style crease_layer_style(slong layer, slong layers);

#endif
