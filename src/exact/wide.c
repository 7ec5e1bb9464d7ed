#include <config.h>

#include "exact/wide.h"

const crease_wide_kernel *crease_wide_kernel_for(crease_isa isa)
{
#ifdef HAVE_X86_KERNELS
    if (isa != CREASE_PORTABLE)
        return &crease_wide_avx2; /* few batches fill more than its four lanes */
#endif
    (void)isa;
    return &crease_wide_portable;
}

/* Rounding to 128 bits and then twice to 53 loses less than 2^-105 of the value. */
crease_wide crease_wide_from(const fmpq_t value)
{
    const fmpz *top = fmpq_numref(value), *bottom = fmpq_denref(value);
    if (fmpz_bits(top) <= 53 && fmpz_bits(bottom) <= 53 &&
        fmpz_val2(bottom) + 1 == fmpz_bits(bottom)) {
        crease_wide dyadic = wide_integer(fmpz_get_d(top));
        dyadic.high /= fmpz_get_d(bottom);
        return dyadic;
    }
    MPFR_DECL_INIT(rest, 128);
    fmpq_get_mpfr(rest, value, MPFR_RNDN);
    double high = mpfr_get_d(rest, MPFR_RNDN);
    mpfr_sub_d(rest, rest, high, MPFR_RNDN);
    return (crease_wide){high, mpfr_get_d(rest, MPFR_RNDN), fabs(high) * 0x1p-104 + WIDE_FLOOR};
}
