// Exponentials: exp(x) = 2^k exp(r), with k whole and |r| <= log(2) / 2.

#include "generated/constants_real.h"

real exp_near_zero_real(real r) {
    return mad(mad(exp_polynomial_real(r), r, (real)1.0f), r, (real)1.0f);
}

real exp_real(real x) {
    real k = rint(x * LOG2E);
    real r = mad(k, -LN2_LOW, __opaque(mad(k, -LN2_HIGH, x)));
    return scale_real(exp_near_zero_real(r), k);
}

real exp2_real(real x) {
    real k = rint(x);
    return scale_real(exp_near_zero_real(__opaque(x - k) * LN2), k);
}

// (q, k) such that exp(x + extra) = 2^k (1 + q), for an extra of at most 0.011.
real2 exp_parts_real(real x, real extra) {
    real k = rint(x * LOG2E);
    real high = __opaque(mad(k, -LN2_HIGH, x));
    real low = __opaque(mad(k, -LN2_LOW, extra));
    real r = high + low;
    return (real2)(__opaque(high + __opaque(mad(r * r, exp_polynomial_real(r), low))), k);
}

// Precise enough that a result which the type can hold comes out exactly.
real exp_pair_real(real2 x) {
    real2 parts = exp_parts_real(x.x, x.y);
    return scale_real(1.0f + parts.x, parts.y);
}

real exp10_real(real x) {
    return exp_pair_real(pair_times_real((real2)(LN10_HIGH, LN10_LOW), x));
}

real expm1_real(real x) {
    if (!is_within_real(x, 40.0f) && signbit(x) && !isnan(x)) return -1.0f;
    real2 parts = exp_parts_real(x, 0.0f);
    real one_less = __opaque(1.0f - two_to_real(-min(parts.y, (real)64.0f)));
    return copysign_real(scale_real(parts.x + one_less, parts.y), x);
}
