// The error function and its complement.

#include "generated/constants_real.h"

#define TAIL_START 0.75f

real erf_near_zero_real(real x) {
    return x * erf_polynomial_real(x * x);
}

// erfc(|x|), from TAIL_START on.
real erfc_tail_real(real x) {
    if (!is_within_real(x, ERFC_LIMIT)) return isnan(x) ? x : 0.0f;
    real inverse = 1.0f / (fabs(x) + ERFC_CENTRE);
    real factor = erfc_polynomial_real((fabs(x) - ERFC_CENTRE) * inverse) * inverse;
    real2 exponent = exact_product_real(x, -x);
    real2 parts = exp_parts_real(exponent.x, exponent.y);
    return scale_real(mad(factor, parts.x, factor), parts.y);
}

real erf_real(real x) {
    return copysign_real(is_within_real(x, TAIL_START) ? erf_near_zero_real(x) : 1.0f - erfc_tail_real(x), x);
}

real erfc_real(real x) {
    if (is_within_real(x, TAIL_START)) return 1.0f - erf_near_zero_real(x);
    real tail = erfc_tail_real(x);
    return signbit(x) ? 2.0f - tail : tail;
}
