/* The records that a consumer has emitted, in order, on their way to being delivered. */
#ifndef CREASE_CELL_PARCEL_H
#define CREASE_CELL_PARCEL_H

#include <crease/walk.h>

/* Starts zeroed; free `words` with flint_free. A record is its size and then its bytes. */
typedef struct {
    uint64_t *words;
    slong length, capacity;
} crease_parcel;

static inline size_t crease_parcel_bytes(const crease_parcel *parcel)
{
    return (size_t)parcel->length * sizeof(uint64_t);
}

void *crease_parcel_add(crease_parcel *parcel, size_t size);

/* Passes each record to the options' `deliver`, as far as it succeeds, and empties parcel. */
crease_status crease_parcel_deliver(crease_parcel *parcel, const crease_walk_options *options,
                                    crease_error *err);

#endif
