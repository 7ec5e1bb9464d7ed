/* A layer's weight or bias, which PyTorch may store as several tensors. */
#ifndef CREASE_FORMATS_TENSORS_WEIGHT_H
#define CREASE_FORMATS_TENSORS_WEIGHT_H

#include "formats/array.h"
#include "formats/lower/lower.h"

/* What may be stored beside the main tensor W. */
typedef enum {
    CREASE_MASK, /* of pruning: the weight is mask * W */
    CREASE_GAIN, /* of a weight norm: it is gain * W / |W| */
    CREASE_LEFT, /* of a spectral norm: it is W / (left . W right) */
    CREASE_RIGHT,
    CREASE_FACTORS
} crease_factor;

/* It is absent if array is NULL. */
typedef struct {
    const char *name;
    const crease_array *array, *factors[CREASE_FACTORS];
    bool derived; /* array's name says that it is not yet the weight */
} crease_weight;

/* Call it once all of a weight's tensors are in place. Returns NULL, or why they make no weight,
 * in words that can follow the layer's name. */
const char *crease_weight_settle(crease_weight *weight);

/* The exact entries of a weight that is present. Fails on a NaN or an infinity. */
crease_status crease_weight_load(crease_value *result, crease_builder *builder,
                                 const crease_weight *weight, crease_error *err);

#endif
