/* The constants that an ONNX file stores. */
#include "formats/onnx/reader.h"

#include <inttypes.h>
#include <math.h>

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

/* A type of 8 bits or fewer that weights are quantised to. Several share a byte, low bits first. */
typedef struct {
    int64_t code;
    crease_dtype widened;
    int bits;
    int fraction_bits, bias; /* of a float */
    unsigned largest;        /* the greatest encoding of a finite float, without the sign */
    bool unsigned_zero;      /* the encoding of -0 is a NaN */
} narrow_type;

static const narrow_type *narrow_type_of(int64_t code)
{
    static const narrow_type types[] = {{17, CREASE_F32, 8, 3, 7, 0x7E, false},  /* E4M3FN */
                                        {18, CREASE_F32, 8, 3, 8, 0x7F, true},   /* E4M3FNUZ */
                                        {19, CREASE_F32, 8, 2, 15, 0x7B, false}, /* E5M2 */
                                        {20, CREASE_F32, 8, 2, 16, 0x7F, true},  /* E5M2FNUZ */
                                        {23, CREASE_F32, 4, 1, 1, 0x7, false},   /* E2M1 */
                                        {.code = 21, CREASE_U8, 4},
                                        {.code = 22, CREASE_I8, 4},
                                        {.code = 25, CREASE_U8, 2},
                                        {.code = 26, CREASE_I8, 2}};
    for (size_t k = 0; k < sizeof types / sizeof *types; k++)
        if (types[k].code == code)
            return types + k;
    return NULL;
}

/* Entry i, from the byte that holds it. Returns false for a NaN or an infinity. */
static bool narrow_value(fmpq_t value, const narrow_type *type, uint64_t byte, slong i)
{
    unsigned top = 1U << (type->bits - 1),
             bits = (unsigned)(byte >> (i * type->bits % 8)) & (2 * top - 1);
    if (type->widened != CREASE_F32) {
        fmpq_set_si(value, (slong)bits - (type->widened == CREASE_I8 ? 2 * (bits & top) : 0), 1);
        return true;
    }
    unsigned magnitude = bits & (top - 1), hidden = 1U << type->fraction_bits;
    int exponent = (int)(magnitude / hidden);
    double size = ldexp(magnitude % hidden + (exponent ? hidden : 0),
                        FLINT_MAX(exponent, 1) - type->bias - type->fraction_bits);
    crease_number_set_double(value, bits & top ? -size : size);
    return magnitude <= type->largest && !(type->unsigned_zero && bits == top);
}

crease_status crease_onnx_stored_type(onnx_wire *wire, int64_t code, crease_error *err)
{
    const narrow_type *narrow = narrow_type_of(code);
    wire->packed_bits = narrow ? narrow->bits : 0;
    if (!narrow)
        return crease_onnx_type(&wire->type, code, err);
    wire->type = narrow->widened;
    return CREASE_OK;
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

static crease_status fill_narrow(onnx_wire *wire, const onnx_tensor *tensor,
                                 const unsigned char *raw, crease_error *err)
{
    const narrow_type *type = narrow_type_of(tensor->type);
    for (slong i = 0; type && i < wire->value.size; i++)
        if (!narrow_value(wire->value.at[i].bias, type,
                          element_bits(tensor, raw, 1, i * type->bits / 8), i))
            return crease_fail(err, CREASE_EINPUT, "entry %ld is NaN or infinite", i + 1);
    return CREASE_OK;
}

crease_status crease_onnx_decode(onnx_wire *wire, int *infinite, onnx_reader *reader,
                                 const onnx_tensor *tensor, crease_error *err)
{
    crease_dims dims;
    slong count = 0;
    unsigned char *external = NULL;
    crease_status status = crease_onnx_stored_type(wire, tensor->type, err);
    if (status == CREASE_OK)
        status =
            crease_onnx_dims(&dims, (onnx_list){true, (slong)tensor->n_dims, tensor->dims}, err);
    if (status == CREASE_OK)
        status = crease_dims_size(&count, dims, err);
    crease_dtype unit = wire->packed_bits ? CREASE_U8 : wire->type;
    size_t units = (size_t)(wire->packed_bits ? (count * wire->packed_bits + 7) / 8 : count);
    if (status == CREASE_OK)
        status = check_storage(tensor, unit, dims, units, err);
    if (status == CREASE_OK && tensor->location == LOCATION_EXTERNAL)
        status = crease_onnx_external(&external, units * crease_dtype_size(unit), tensor,
                                      reader->model->path, err);
    if (status == CREASE_OK)
        status = crease_lower_constant(&wire->value, &reader->builder, dims, NULL, err);
    const unsigned char *raw = tensor->raw.len > 0 ? tensor->raw.data : external;
    if (status == CREASE_OK)
        status = wire->packed_bits ? fill_narrow(wire, tensor, raw, err)
                                   : fill(wire, infinite, &reader->builder, tensor, raw, err);
    flint_free(external);
    return status == CREASE_OK ? status : crease_fail_at(err, status, "tensor \"%s\"", wire->name);
}
