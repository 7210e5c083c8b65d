// Twice the precision: a pair stands for x + y, where y is far smaller than x. Each rounding whose
// error is recovered is pinned, or a driver would simplify that error to zero.

#include "generated/constants_real.h"

// For |a| >= |b|, or a zero a.
real2 exact_sum_real(real a, real b) {
    real sum = __opaque(a + b);
    return (real2)(sum, __opaque(b - __opaque(sum - a)));
}

real2 exact_product_real(real a, real b) {
    real product = __opaque(a * b);
#if WORD_BITS == 64
    return (real2)(product, __opaque(fma(a, b, -product)));
#else
    // A device need not have an exact fma, but products of 12 bits are exact anyway.
    float a_high = as_float(as_uint(a) & 0xfffff000u), a_low = a - a_high;
    float b_high = as_float(as_uint(b) & 0xfffff000u), b_low = b - b_high;
    float error = __opaque(mad(a_high, b_high, -product));
    error = __opaque(mad(a_high, b_low, error));
    error = __opaque(mad(a_low, b_high, error));
    return (real2)(product, mad(a_low, b_low, error));
#endif
}

real2 pair_times_real(real2 a, real b) {
    real2 product = exact_product_real(a.x, b);
    return (real2)(product.x, mad(a.y, b, product.y));
}

// What a - b leaves, for an a that is close to b.
real pair_shortfall_real(real a, real2 b) {
    return __opaque(a - b.x) - b.y;
}

real2 pair_divide_real(real2 a, real2 b) {
    real inverse = 1.0f / b.x;
    real quotient = __opaque(a.x * inverse);
    real rest = pair_shortfall_real(a.x, pair_times_real(b, quotient)) + a.y;
    return (real2)(quotient, rest * inverse);
}
