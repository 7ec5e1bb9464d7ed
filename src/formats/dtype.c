#include "formats/dtype.h"

#include <string.h>

static const struct {
    const char *name;
    char kind; /* as NumPy has it, which lacks bfloat16 */
    unsigned size, fraction_bits;
} types[CREASE_DTYPE_COUNT] = {
    [CREASE_F16] = {"F16", 'f', 2, 10}, [CREASE_BF16] = {"BF16", 0, 2, 7},
    [CREASE_F32] = {"F32", 'f', 4, 23}, [CREASE_F64] = {"F64", 'f', 8, 52},
    [CREASE_I8] = {"I8", 'i', 1, 0},    [CREASE_I16] = {"I16", 'i', 2, 0},
    [CREASE_I32] = {"I32", 'i', 4, 0},  [CREASE_I64] = {"I64", 'i', 8, 0},
    [CREASE_U8] = {"U8", 'u', 1, 0},    [CREASE_U16] = {"U16", 'u', 2, 0},
    [CREASE_U32] = {"U32", 'u', 4, 0},  [CREASE_U64] = {"U64", 'u', 8, 0},
    [CREASE_BOOL] = {"BOOL", 'b', 1, 0}};

size_t crease_dtype_size(crease_dtype dtype)
{
    return types[dtype].size;
}

bool crease_dtype_named(crease_dtype *dtype, const char *name)
{
    for (*dtype = 0; *dtype < CREASE_DTYPE_COUNT; ++*dtype)
        if (strcmp(types[*dtype].name, name) == 0)
            return true;
    return false;
}

bool crease_dtype_of_kind(crease_dtype *dtype, char kind, size_t size)
{
    for (*dtype = 0; kind && *dtype < CREASE_DTYPE_COUNT; ++*dtype)
        if (types[*dtype].kind == kind && types[*dtype].size == size)
            return true;
    return false;
}

uint64_t crease_load_bits(const unsigned char *bytes, size_t size, bool big_endian)
{
    uint64_t bits = 0;
    for (size_t i = 0; i < size; i++)
        bits = bits << 8 | bytes[big_endian ? i : size - 1 - i];
    return bits;
}

static bool float_value(fmpq_t value, uint64_t bits, unsigned width, unsigned fraction_bits)
{
    uint64_t hidden = UINT64_C(1) << fraction_bits, significand = bits & (hidden - 1);
    slong largest = (WORD(1) << (width - 1 - fraction_bits)) - 1;
    slong biased = (slong)(bits >> fraction_bits) & largest;
    if (biased == largest)
        return false;
    if (biased > 0)
        significand |= hidden;
    if (significand == 0) {
        fmpq_zero(value);
        return true;
    }
    /* An odd significand over a power of two is in lowest terms. */
    int zeros = __builtin_ctzll(significand);
    slong exponent = FLINT_MAX(biased, 1) - largest / 2 - (slong)fraction_bits + zeros;
    slong odd = (slong)(significand >> zeros);
    fmpz_set_si(fmpq_numref(value), bits >> (width - 1) & 1 ? -odd : odd);
    fmpz_one(fmpq_denref(value));
    fmpz *scaled = exponent < 0 ? fmpq_denref(value) : fmpq_numref(value);
    fmpz_mul_2exp(scaled, scaled, (ulong)FLINT_ABS(exponent));
    return true;
}

bool crease_dtype_value(fmpq_t value, crease_dtype dtype, uint64_t bits)
{
    unsigned width = 8 * types[dtype].size;
    if (types[dtype].fraction_bits)
        return float_value(value, bits, width, types[dtype].fraction_bits);
    uint64_t mask = UINT64_MAX >> (64 - width);
    bits &= mask;
    if (types[dtype].kind == 'i' && bits >> (width - 1))
        fmpz_neg_ui(fmpq_numref(value), (~bits & mask) + 1);
    else
        fmpz_set_ui(fmpq_numref(value), dtype == CREASE_BOOL ? bits != 0 : bits);
    fmpz_one(fmpq_denref(value));
    return true;
}
