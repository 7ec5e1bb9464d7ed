/* Binary logarithms, in integer arithmetic alone. */
#ifndef CREASE_ANALYSIS_CLAIMS_LOGARITHM_H
#define CREASE_ANALYSIS_CLAIMS_LOGARITHM_H

#include <crease/number.h>

/* Sets result, which is neither argument, to the floor of log2 (base^exponent), for base >= 1 and
 * exponent >= 0. Only as many leading bits of the power are computed as that takes. */
void crease_floor_log2_of_power(fmpz_t result, const fmpz_t base, const fmpz_t exponent);

#endif
