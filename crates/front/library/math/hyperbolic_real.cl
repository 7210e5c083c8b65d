// Hyperbolic functions and their inverses.

#include "generated/constants_real.h"

// (exp(|x|) + weight * exp(-|x|)) / 2, which is in range a little beyond where exp(|x|) is.
real exp_mean_real(real x, real weight) {
    real2 parts = exp_parts_real(fabs(x), 0.0f);
    real rising = 1.0f + parts.x;
    real falling = weight * two_to_real(-2.0f * min(parts.y, (real)32.0f)) / rising;
    return scale_real(rising + falling, parts.y - 1.0f);
}

real cosh_real(real x) {
    return exp_mean_real(x, 1.0f);
}

real sinh_real(real x) {
    real square = x * x;
    if (is_within_real(x, 1.0f)) return copysign_real(mad(x * square, sinh_polynomial_real(square), x), x);
    return copysign_real(exp_mean_real(x, -1.0f), x);
}

real tanh_real(real x) {
    real square = x * x;
    if (is_within_real(x, 0.625f)) return copysign_real(mad(x * square, tanh_polynomial_real(square), x), x);
    return copysign_real(1.0f - 2.0f / (exp_real(2.0f * fabs(x)) + 1.0f), x);
}

// From here on a one is lost beside x, and both asinh(x) and acosh(x) are log(2 x).
#define LARGE ((real)(2 * LEADING_BIT))

real asinh_real(real x) {
    bool large = !is_within_real(x, LARGE);
    real square = x * x;
    real excess = large ? 0.0f : square / (1.0f + sqrt(square + 1.0f));
    return copysign_real(log1p_real(__opaque(fabs(x) + excess)) + (large ? LN2 : 0.0f), x);
}

real acosh_real(real x) {
    if (signbit(x) || is_within_real(x, 1.0f)) return NAN;
    bool large = !is_within_real(x, LARGE);
    real above = __opaque(x - 1.0f);
    real root = large ? 0.0f : sqrt(mad(above, above, above + above));
    return log1p_real(__opaque(above + root)) + (large ? LN2 : 0.0f);
}

real atanh_real(real x) {
    if (!is_within_real(x, 1.0f)) {
        return magnitude_bits_real(x) == bits_of((real)1.0f) ? copysign_real(INFINITY, x) : NAN;
    }
    // x / (1 - x), in a form where the division's error counts for little.
    real ratio = fabs(x) + x * x / (1.0f - fabs(x));
    return copysign_real(0.5f * log1p_real(2.0f * ratio), x);
}
