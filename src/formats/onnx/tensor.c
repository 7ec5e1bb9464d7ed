/* The constants that an ONNX file stores. */
#include "formats/onnx/reader.h"

#include <inttypes.h>

enum { LOCATION_INLINE = 0, LOCATION_EXTERNAL = 1 };

crease_status crease_onnx_type(crease_dtype *type, int64_t code, crease_error *err)
{
    static const int64_t codes[CREASE_DTYPE_COUNT] = {
        [CREASE_F32] = 1,  [CREASE_U8] = 2,   [CREASE_I8] = 3,   [CREASE_U16] = 4,
        [CREASE_I16] = 5,  [CREASE_I32] = 6,  [CREASE_I64] = 7,  [CREASE_BOOL] = 9,
        [CREASE_F16] = 10, [CREASE_F64] = 11, [CREASE_U32] = 12, [CREASE_U64] = 13,
        [CREASE_BF16] = 16};
    for (int k = 0; code > 0 && k < CREASE_DTYPE_COUNT; k++)
        if (codes[k] == code) {
            *type = (crease_dtype)k;
            return CREASE_OK;
        }
    return crease_fail(err, CREASE_EUNSUPPORTED,
                       "element type %" PRId64 " is not a float or an integer that crease reads",
                       code);
}

bool crease_onnx_is_float(crease_dtype type)
{
    return type == CREASE_F16 || type == CREASE_BF16 || type == CREASE_F32 || type == CREASE_F64;
}

/* Without raw bytes, each type has its list, and the narrow ones share that of int32. */
static size_t listed_count(const onnx_tensor *tensor, crease_dtype type)
{
    return type == CREASE_F32                         ? tensor->n_floats
           : type == CREASE_F64                       ? tensor->n_doubles
           : type == CREASE_I64                       ? tensor->n_int64s
           : type == CREASE_U32 || type == CREASE_U64 ? tensor->n_uint64s
                                                      : tensor->n_int32s;
}

/* The tensor has passed check_storage, so at most one of its lists is in use. */
static uint64_t element_bits(const onnx_tensor *tensor, const unsigned char *raw, size_t width,
                             slong i)
{
    if (raw)
        return crease_load_bits(raw + (size_t)i * width, width, false);
    uint64_t bits = tensor->n_floats    ? tensor->floats[i]
                    : tensor->n_doubles ? tensor->doubles[i]
                    : tensor->n_int64s  ? (uint64_t)tensor->int64s[i]
                    : tensor->n_uint64s ? tensor->uint64s[i]
                                        : (uint64_t)tensor->int32s[i];
    return bits & UINT64_MAX >> (64 - 8 * width);
}

static crease_status check_storage(const onnx_tensor *tensor, crease_dtype type, crease_dims dims,
                                   size_t count, crease_error *err)
{
    int places = (tensor->n_floats > 0) + (tensor->n_doubles > 0) + (tensor->n_int64s > 0) +
                 (tensor->n_uint64s > 0) + (tensor->n_int32s > 0) + (tensor->raw.len > 0) +
                 (tensor->location == LOCATION_EXTERNAL);
    if (places > 1 || tensor->has_segment ||
        (tensor->location != LOCATION_INLINE && tensor->location != LOCATION_EXTERNAL))
        return crease_fail(err, CREASE_EINPUT, "its data is not in one known place");
    size_t width = crease_dtype_size(type);
    size_t held = tensor->raw.len + listed_count(tensor, type) * width;
    if (tensor->location == LOCATION_INLINE && held != count * width)
        return crease_fail(err, CREASE_ESHAPE, "its shape %s needs %zu bytes, but it holds %zu",
                           crease_dims_show(dims).text, count * width, held);
    return CREASE_OK;
}

/* For bits that encode no number: 1 or -1 for an infinity, which is the successor of the largest
 * number of its sign, and 0 for a NaN. */
static int infinity_sign(crease_dtype type, uint64_t bits)
{
    fmpq_t before;
    fmpq_init(before);
    int sign = crease_dtype_value(before, type, bits - 1) ? fmpq_sgn(before) : 0;
    fmpq_clear(before);
    return sign;
}

static crease_status fill(onnx_wire *wire, int *infinite, crease_builder *builder,
                          const onnx_tensor *tensor, const unsigned char *raw, crease_error *err)
{
    size_t width = crease_dtype_size(wire->type);
    crease_status status = CREASE_OK;
    for (slong i = 0; status == CREASE_OK && i < wire->value.size; i++) {
        uint64_t bits = element_bits(tensor, raw, width, i);
        if (crease_dtype_value(wire->value.at[i].bias, wire->type, bits)) {
            status = crease_entry_pay(builder, wire->value.at + i, 0, err);
            continue;
        }
        int sign = infinity_sign(wire->type, bits);
        if (!infinite || wire->value.size > 1 || sign == 0)
            return crease_fail(err, CREASE_EINPUT, "entry %ld is %s", i + 1,
                               sign ? "infinite" : "NaN");
        *infinite = sign;
    }
    return status;
}

crease_status crease_onnx_decode(onnx_wire *wire, int *infinite, onnx_reader *reader,
                                 const onnx_tensor *tensor, crease_error *err)
{
    crease_dims dims;
    slong count = 0;
    unsigned char *external = NULL;
    crease_status status = crease_onnx_type(&wire->type, tensor->type, err);
    if (status == CREASE_OK)
        status =
            crease_onnx_dims(&dims, (onnx_list){true, (slong)tensor->n_dims, tensor->dims}, err);
    if (status == CREASE_OK)
        status = crease_dims_size(&count, dims, err);
    if (status == CREASE_OK)
        status = check_storage(tensor, wire->type, dims, (size_t)count, err);
    if (status == CREASE_OK && tensor->location == LOCATION_EXTERNAL)
        status = crease_onnx_external(&external, (size_t)count * crease_dtype_size(wire->type),
                                      tensor, reader->model->path, err);
    if (status == CREASE_OK)
        status = crease_lower_constant(&wire->value, &reader->builder, dims, NULL, err);
    if (status == CREASE_OK)
        status = fill(wire, infinite, &reader->builder, tensor,
                      tensor->raw.len > 0 ? tensor->raw.data : external, err);
    flint_free(external);
    return status == CREASE_OK ? status : crease_fail_at(err, status, "tensor \"%s\"", wire->name);
}
