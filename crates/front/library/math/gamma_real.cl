// The gamma function and its logarithm: by recurrence from near one for small arguments, else by
// Stirling's series, with gamma(-x) gamma(x) = -pi / (x sin(pi x)) for negative ones.

#include "generated/constants_real.h"

#define STIRLING_START 8.0f

// Zero, a negative whole number, or minus infinity.
bool is_gamma_pole_real(real x) {
    return magnitude_bits_real(x) == 0 || (signbit(x) && !isnan(x) && trunc(x) == x);
}

bool is_gamma_negative_real(real x) {
    return signbit(x) && trunc(x * 0.5f) == trunc(x) * 0.5f;
}

// (a, b) such that gamma(x) = a / b.
real2 gamma_fraction_real(real x) {
    real n = rint(x);
    real f = __opaque(x - n);
    real product = 1.0f;
    for (int i = min((int)n, 1); i < max((int)n, 1); i++) product *= __opaque(f + (real)i);
    real inverse = mad(f, gamma_polynomial_real(f), (real)1.0f);
    return n > 0.0f ? (real2)(product, inverse) : (real2)(1.0f, product * inverse);
}

// log(gamma(x)), as a pair whose second part is at most 0.011.
real2 stirling_real(real x) {
    real2 logarithm = log_pair_real(x);
    real2 product = pair_times_real((real2)(__opaque(logarithm.x - 1.0f), logarithm.y), __opaque(x - 0.5f));
    if (!isfinite(product.x)) return (real2)(product.x, 0.0f);
    real2 sum = exact_sum_real(product.x, STIRLING_HIGH);
    real inverse = 1.0f / x;
    real low = sum.y + product.y + STIRLING_LOW;
    return (real2)(sum.x, mad(inverse, stirling_polynomial_real(inverse * inverse), low));
}

real gamma_reflection_real(real x) {
    return PI / fabs(x * sinpi_real(x));
}

real tgamma_real(real x) {
    if (is_gamma_pole_real(x)) return x == 0.0f ? copysign_real(INFINITY, x) : NAN;
    if (is_within_real(x, STIRLING_START)) {
        real2 fraction = gamma_fraction_real(x);
        return fraction.x / fraction.y;
    }
    real2 exponent = stirling_real(fabs(x));
    real factor = 1.0f;
    if (signbit(x)) {
        exponent = -exponent;
        factor = gamma_reflection_real(x);
    }
    real2 parts = exp_parts_real(exponent.x, exponent.y);
    return negate_if_real(scale_real(mad(factor, parts.x, factor), parts.y), is_gamma_negative_real(x));
}

// For x from 1/2 to 5/2, where the result passes through zero twice.
real lgamma_near_zeros_real(real x) {
    real n = x < 1.5f ? 1.0f : 2.0f;
    real f = __opaque(x - n);
    real slope = gamma_polynomial_real(f);
    real excess = f * ((n - 1.0f) - slope) / mad(f, slope, (real)1.0f);
    return magnitude_bits_real(f) == 0 ? 0.0f : log1p_real(excess);
}

real lgamma_r_real(real x, int *gamma_sign) {
    *gamma_sign = 0;
    if (isnan(x)) return x;
    if (is_gamma_pole_real(x)) return INFINITY;
    *gamma_sign = is_gamma_negative_real(x) ? -1 : 1;
    if (x >= 0.5f && x <= 2.5f) return lgamma_near_zeros_real(x);
    if (is_within_real(x, STIRLING_START)) {
        real2 fraction = gamma_fraction_real(x);
        return -log_real(fabs(fraction.y / fraction.x));
    }
    real2 logarithm = stirling_real(fabs(x));
    real sum = logarithm.x + logarithm.y;
    return signbit(x) ? log_real(gamma_reflection_real(x)) - sum : sum;
}

real lgamma_real(real x) {
    int gamma_sign;
    return lgamma_r_real(x, &gamma_sign);
}
