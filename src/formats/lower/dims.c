/* The shapes of tensors. */
#include "formats/lower/entries.h"

#include <string.h>

#include "base/fail.h"

crease_dims_name crease_dims_show(crease_dims dims)
{
    crease_dims_name name = {"["};
    size_t used = 1;
    for (int k = 0; k < dims.rank; k++)
        used += (size_t)snprintf(name.text + used, sizeof name.text - used, "%s%ld", k ? ", " : "",
                                 dims.axis[k]);
    name.text[used] = ']';
    return name;
}

crease_status crease_dims_size(slong *size, crease_dims dims, crease_error *err)
{
    /* Empty axes are skipped, so that no product of some of the axes can overflow either. */
    slong bound = 1;
    for (int k = 0; k < dims.rank; k++) {
        if (dims.axis[k] < 0)
            return crease_fail(err, CREASE_ESHAPE, "the shape %s has a negative size",
                               crease_dims_show(dims).text);
        if (dims.axis[k] > CREASE_LOWER_MAX_ENTRIES / bound)
            return crease_fail(err, CREASE_ELIMIT, "the shape %s is past the limit of %ld entries",
                               crease_dims_show(dims).text, CREASE_LOWER_MAX_ENTRIES);
        bound *= FLINT_MAX(dims.axis[k], 1);
    }
    *size = crease_dims_product(dims, 0, dims.rank);
    return CREASE_OK;
}

slong crease_dims_product(crease_dims dims, int from, int to)
{
    slong product = 1;
    for (int k = from; k < to; k++)
        product *= dims.axis[k];
    return product;
}

slong crease_dims_position(crease_dims dims, int axis, slong index)
{
    return index / crease_dims_product(dims, axis + 1, dims.rank) % dims.axis[axis];
}

bool crease_dims_equal(crease_dims a, crease_dims b)
{
    return a.rank == b.rank && memcmp(a.axis, b.axis, (size_t)a.rank * sizeof(slong)) == 0;
}

crease_status crease_dims_broadcast(crease_dims *result, crease_dims a, crease_dims b,
                                    crease_error *err)
{
    crease_dims both = {.rank = FLINT_MAX(a.rank, b.rank)};
    for (int back = 1; back <= both.rank; back++) {
        slong x = back <= a.rank ? a.axis[a.rank - back] : 1;
        slong y = back <= b.rank ? b.axis[b.rank - back] : 1;
        if (x != y && x != 1 && y != 1)
            return crease_fail(err, CREASE_ESHAPE, "the shapes %s and %s do not broadcast",
                               crease_dims_show(a).text, crease_dims_show(b).text);
        both.axis[both.rank - back] = x == 1 ? y : x;
    }
    *result = both;
    return CREASE_OK;
}

bool crease_dims_spreads(crease_dims from, crease_dims to)
{
    crease_dims both;
    return crease_dims_broadcast(&both, from, to, NULL) == CREASE_OK && crease_dims_equal(both, to);
}

slong crease_dims_source(crease_dims from, crease_dims to, slong index)
{
    slong source = 0, stride = 1;
    for (int back = 1; back <= from.rank; back++) {
        slong size = from.axis[from.rank - back];
        if (size != 1)
            source += index % size * stride;
        stride *= size;
        index /= to.axis[to.rank - back];
    }
    return source;
}
