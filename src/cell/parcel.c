#include "cell/parcel.h"

static slong record_words(size_t size)
{
    return 1 + (slong)((size + sizeof(uint64_t) - 1) / sizeof(uint64_t));
}

void *crease_parcel_add(crease_parcel *parcel, size_t size)
{
    slong start = parcel->length;
    parcel->length += record_words(size);
    if (parcel->length > parcel->capacity) {
        parcel->capacity = 2 * parcel->length;
        parcel->words = flint_realloc(parcel->words, 2 * crease_parcel_bytes(parcel));
    }
    parcel->words[start] = size;
    return parcel->words + start + 1;
}

crease_status crease_parcel_deliver(crease_parcel *parcel, const crease_walk_options *options,
                                    crease_error *err)
{
    crease_status status = CREASE_OK;
    for (slong at = 0; at < parcel->length && !status; at += record_words(parcel->words[at]))
        status = options->deliver(options->context, parcel->words + at + 1, parcel->words[at], err);
    parcel->length = 0;
    return status;
}
