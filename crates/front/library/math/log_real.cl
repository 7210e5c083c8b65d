// Logarithms: log(x) = k log(2) + log(m), with k whole and m near one.

#include "generated/constants_real.h"

// (m, k), with m between the roots of 1/2 and 2. Where the logarithm is not finite, k is that
// logarithm and m is one.
real2 log_parts_real(real x) {
    signed_word bits = (signed_word)bits_of(x);
    if (bits_of(x) - LEADING_BIT >= EXPONENT_MASK - LEADING_BIT) {
        if (magnitude_bits_real(x) == 0) return (real2)(1.0f, -INFINITY);
        if (bits_of(x) >= EXPONENT_MASK) return (real2)(1.0f, signbit(x) ? NAN : x);
        bits = normal_bits_real(x);
    }
    signed_word k = (bits - (signed_word)bits_of(SQRT_HALF)) >> FRACTION_BITS;
    return (real2)(real_from_bits((word)bits - ((word)k << FRACTION_BITS)), (real)(int)k);
}

// log(1 + f) - f + addend. As log(1 + f) = 2 atanh(s) and 2 s = f - s f, the error of s hardly counts.
real log_tail_plus_real(real f, real addend) {
    real s = f / (2.0f + f);
    real square = s * s;
    return mad(s, mad(square + square, atanh_polynomial_real(square), -f), addend);
}

real log_near_one_real(real m) {
    real f = __opaque(m - 1.0f);
    return log_tail_plus_real(f, f);
}

real log_real(real x) {
    real2 parts = log_parts_real(x);
    return mad(parts.y, LN2, log_near_one_real(parts.x));
}

real log2_real(real x) {
    real2 parts = log_parts_real(x);
    return mad(log_near_one_real(parts.x), LOG2E, parts.y);
}

real log10_real(real x) {
    real2 parts = log_parts_real(x);
    real low = __opaque(mad(parts.y, LOG10_2_LOW, log_near_one_real(parts.x) * LOG10E));
    return mad(parts.y, LOG10_2_HIGH, low);
}

real log1p_real(real x) {
    real sum = __opaque(1.0f + x);
    real2 parts = log_parts_real(sum);
    real k = parts.y;
    if (!isfinite(k)) return k;
    real f = k == 0.0f ? x : __opaque(parts.x - 1.0f);
    real lost = k == 0.0f ? 0.0f : (x - __opaque(sum - 1.0f)) / sum;
    real low = __opaque(log_tail_plus_real(f, mad(k, LN2_LOW, lost)));
    return copysign_real(__opaque(mad(k, LN2_HIGH, f)) + low, x);
}

// With about ten more bits than the type has. The nearest of three centres c makes
// s = (m - c) / (m + c) so small that only the first term of 2 atanh(s) needs a pair.
real2 log_pair_real(real x) {
    real2 parts = log_parts_real(x);
    real m = parts.x, k = parts.y;
    if (!isfinite(k)) return (real2)(k, 0.0f);
    real centre = 1.0f;
    real2 base = (real2)(0.0f);
    if (m < 0.875f) {
        centre = 0.75f;
        base = (real2)(LN_THREE_QUARTERS_HIGH, LN_THREE_QUARTERS_LOW);
    } else if (m > 1.125f) {
        centre = 1.25f;
        base = (real2)(LN_FIVE_QUARTERS_HIGH, LN_FIVE_QUARTERS_LOW);
    }
    real f = __opaque(m - centre);
    real2 s = pair_divide_real((real2)(f, 0.0f), exact_sum_real(centre + centre, f));
    real square = s.x * s.x;
    real tail = mad(square, mad(s.x, atanh_fine_polynomial_real(square), s.y), s.y);
    real2 sum = exact_sum_real(__opaque(mad(k, LN2_HIGH, base.x)), s.x + s.x);
    return exact_sum_real(sum.x, __opaque(mad(tail, (real)2.0f, mad(k, LN2_LOW, base.y) + sum.y)));
}
