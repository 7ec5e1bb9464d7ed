#include "formats/array.h"

#include "base/fail.h"

crease_array crease_array_scalar(crease_dtype dtype)
{
    return (crease_array){.dtype = dtype, .count = 1};
}

crease_status crease_array_push_axis(crease_array *array, slong length, crease_error *err)
{
    if (length < 0)
        return crease_fail(err, CREASE_EINPUT, "an axis has a negative length");
    if (array->rank == CREASE_ARRAY_MAX_RANK)
        return crease_fail(err, CREASE_ELIMIT, "more than the limit of %d axes",
                           CREASE_ARRAY_MAX_RANK);
    if (length > CREASE_ARRAY_MAX_ELEMENTS / FLINT_MAX(array->count, 1))
        return crease_fail(err, CREASE_ELIMIT, "more than the limit of %ld elements",
                           CREASE_ARRAY_MAX_ELEMENTS);
    array->shape[array->rank++] = length;
    array->count *= length;
    return CREASE_OK;
}

crease_status crease_array_attach(crease_array *array, const unsigned char *data, size_t size,
                                  bool fortran_order, crease_error *err)
{
    size_t needed = (size_t)array->count * crease_dtype_size(array->dtype);
    if (size != needed)
        return crease_fail(err, CREASE_EINPUT, "the shape needs %zu bytes, but there are %zu",
                           needed, size);
    slong stride = 1;
    for (int k = 0; array->count > 0 && k < array->rank; k++) {
        int axis = fortran_order ? k : array->rank - 1 - k;
        array->stride[axis] = stride;
        stride *= array->shape[axis];
    }
    array->data = data;
    return CREASE_OK;
}

bool crease_array_get(fmpq_t value, const crease_array *array, slong index)
{
    slong offset = 0;
    for (int axis = array->rank - 1; axis >= 0; axis--) {
        offset += index % array->shape[axis] * array->stride[axis];
        index /= array->shape[axis];
    }
    size_t size = crease_dtype_size(array->dtype);
    uint64_t bits = crease_load_bits(array->data + (size_t)offset * size, size, array->big_endian);
    return crease_dtype_value(value, array->dtype, bits);
}
