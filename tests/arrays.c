/* Stored elements, and .npy arrays. */
#include "support/support.h"

#include <math.h>
#include <string.h>

#include "formats/npy.h"

static void assert_decodes(crease_dtype dtype, uint64_t bits, double expected)
{
    fmpq_t got, want;
    fmpq_init(got);
    fmpq_init(want);
    bool finite = crease_dtype_value(got, dtype, bits);
    if (finite != crease_number_set_double(want, expected) || !fmpq_equal(got, want))
        ck_abort_msg("type %d, bits %llx: not %a", dtype, (unsigned long long)bits, expected);
    fmpq_clear(got);
    fmpq_clear(want);
}

static double as_float(uint32_t bits)
{
    float value = 0;
    memcpy(&value, &bits, sizeof value);
    return value;
}

START_TEST(every_half_and_bfloat_is_decoded)
{
    for (uint32_t bits = 0; bits < 1 << 16; bits++) {
        int exponent = (int)(bits >> 10 & 31), fraction = (int)(bits & 1023);
        double size = exponent == 31 ? NAN
                      : exponent     ? ldexp(1 + fraction / 1024.0, exponent - 15)
                                     : ldexp(fraction, -24);
        assert_decodes(CREASE_F16, bits, bits >> 15 ? -size : size);
        assert_decodes(CREASE_BF16, bits, as_float(bits << 16));
    }
}
END_TEST

START_TEST(floats_match_the_hardware)
{
    crease_rng rng = crease_rng_seeded(1);
    for (int i = 0; i < 30000; i++) {
        uint64_t bits = crease_rng_next(&rng), exponents = UINT64_C(0x7FF000007F800000);
        if (i % 3) /* subnormal, or not finite */
            bits = i % 3 == 1 ? bits & ~exponents : bits | exponents;
        double value = 0;
        memcpy(&value, &bits, sizeof value);
        assert_decodes(CREASE_F64, bits, value);
        assert_decodes(CREASE_F32, bits, as_float((uint32_t)bits));
    }
}
END_TEST

START_TEST(integers_keep_their_signs)
{
    assert_decodes(CREASE_I8, 0x80, -128);
    assert_decodes(CREASE_U8, 0x80, 128);
    assert_decodes(CREASE_I16, 0xFFFF, -1);
    assert_decodes(CREASE_I32, UINT64_MAX - 1, -2);
    assert_decodes(CREASE_I64, UINT64_C(1) << 63, -0x1p63);
    assert_decodes(CREASE_U64, UINT64_C(1) << 63, 0x1p63);
    assert_decodes(CREASE_BOOL, 2, 1);
}
END_TEST

/* Each header comes before the bytes 0, 1, ..., 5. */
static const struct {
    int version;
    const char *header, *result;
} arrays[] = {
    {1, "{'descr': '|u1', 'fortran_order': False, 'shape': (2, 3), }  \n", "2x3: 0 1 2 3 4 5"},
    {2, "{'shape': (2L, 3L), 'fortran_order': True, 'descr': '|i1'}", "2x3: 0 2 4 1 3 5"},
    {3, "{\"descr\": \">i2\", \"fortran_order\": False, \"shape\": (3,)}", "3x1: 1 515 1029"},
    {1, "{'descr': '<u2', 'fortran_order': False, 'shape': (3,)}", "3x1: 256 770 1284"},
    {4, "{}", "version 4"},
    {1, "{'descr': '<u2', 'shape': (3,)}", "malformed"},
    {1, "{'descr': '<u2', 'fortran_order': False, 'shape': (-3,)}", "malformed"},
    {1, "{'descr': '<c8', 'fortran_order': False, 'shape': ()}", "type <c8"},
    {1, "{'descr': [('x', '<f4')], 'fortran_order': False, 'shape': ()}", "records"},
    {1, "{'descr': '|O', 'fortran_order': False, 'shape': ()}", "pickled"},
    {1, "{'descr': '<f4', 'fortran_order': False, 'shape': (2,)}", "needs 8 bytes"},
    {1, "{'descr': '<f4', 'fortran_order': False, 'shape': (4294967296, 4294967296)}", "limit"},
};

START_TEST(npy_headers_are_followed)
{
    unsigned char bytes[200] = "\x93NUMPY";
    size_t size = arrays[_i].version == 1 ? 10 : 12;
    bytes[6] = (unsigned char)arrays[_i].version;
    bytes[8] = (unsigned char)sprintf((char *)bytes + size, "%s", arrays[_i].header);
    size += bytes[8];
    for (unsigned char k = 0; k < 6; k++)
        bytes[size++] = k;

    crease_array array;
    crease_error text;
    if (crease_npy_parse(&array, bytes, size, &text) == CREASE_OK) {
        int used =
            sprintf(text.message, "%ldx%ld:", array.shape[0], array.rank > 1 ? array.shape[1] : 1);
        fmpq value = {0, 1};
        for (slong i = 0; i < array.count && crease_array_get(&value, &array, i); i++)
            used += sprintf(text.message + used, " %ld", fmpz_get_si(fmpq_numref(&value)));
    }
    ck_assert_msg(strstr(text.message, arrays[_i].result), "%s", text.message);
}
END_TEST

void test_suite(TCase *tests)
{
    tcase_add_test(tests, every_half_and_bfloat_is_decoded);
    tcase_add_test(tests, floats_match_the_hardware);
    tcase_add_test(tests, integers_keep_their_signs);
    tcase_add_loop_test(tests, npy_headers_are_followed, 0, TEST_COUNT(arrays));
}
