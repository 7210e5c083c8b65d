// Taking a number apart and putting it together. Infinities and NaNs are always told by their
// bits, because a driver may assume that there are none.

#include "generated/constants_real.h"

word magnitude_bits_real(real x) {
    return bits_of(x) & ~SIGN_MASK;
}

// |x| < limit, and false for a NaN.
bool is_within_real(real x, real limit) {
    return magnitude_bits_real(x) < bits_of(limit);
}

// Neither zero, infinite nor a NaN.
bool is_regular_real(real x) {
    return magnitude_bits_real(x) - 1 < EXPONENT_MASK - 1;
}

real copysign_real(real x, real y) {
    return real_from_bits(magnitude_bits_real(x) | (bits_of(y) & SIGN_MASK));
}

// Unlike -x, this is sure to change the sign of a zero.
real negate_if_real(real x, bool negate) {
    return real_from_bits(bits_of(x) ^ (negate ? SIGN_MASK : 0));
}

real nan_real(word code) {
    return real_from_bits(EXPONENT_MASK | LEADING_BIT >> 1 | (code & FRACTION_MASK));
}

// The bits of a regular |x|, as they would be if the exponent field could go below one.
signed_word normal_bits_real(real x) {
    word bits = magnitude_bits_real(x);
    if (bits >= LEADING_BIT) return (signed_word)bits;
    word shift = clz(bits) - EXPONENT_BITS;
    return (signed_word)((bits << shift) - (shift << FRACTION_BITS));
}

word significand_real(real x) {
    return ((word)normal_bits_real(x) & FRACTION_MASK) | LEADING_BIT;
}

int exponent_real(real x) {
    return (int)(normal_bits_real(x) >> FRACTION_BITS) - BIAS;
}

// For a whole k: a word whose last bits are k + BIAS.
word biased_exponent_real(real k) {
    return bits_of(k + (real)(LEADING_BIT + LEADING_BIT / 2 + BIAS));
}

// For a whole k within the range of normal numbers.
real two_to_real(real k) {
    return real_from_bits(biased_exponent_real(k) << FRACTION_BITS);
}

// x * 2^k for a whole k and an x near one. Where k is far out of range, the result is zero or
// infinity whatever x is.
real scale_real(real x, real k) {
    word factor = biased_exponent_real(k) << FRACTION_BITS;
    word bits = bits_of(x);
    // A NaN may go either way here, as x is then one too.
    if (!(fabs(k) < BIAS - 1)) {
        if (isnan(k)) return k;
        if (!is_within_real(k, 2 * BIAS - 16)) return real_from_bits(signbit(k) ? 0 : EXPONENT_MASK);
        // No number is as large or small as 2^k, so x takes a part of it.
        word part = (word)(signbit(k) ? 12 - BIAS : BIAS - 12) << FRACTION_BITS;
        bits += part;
        factor -= part;
    }
    return real_from_bits(bits) * real_from_bits(factor);
}

real frexp_real(real x, int *exponent) {
    *exponent = 0;
    if (!is_regular_real(x)) return x;
    *exponent = exponent_real(x) + 1;
    return real_from_bits((bits_of(x) & SIGN_MASK) | (significand_real(x) + bits_of((real)0.25f)));
}

real ldexp_real(real x, int n) {
    if (!is_regular_real(x)) return x;
    int exponent;
    real fraction = frexp_real(x, &exponent);
    return copysign_real(scale_real(fraction, (real)n + (real)exponent), x);
}

int ilogb_real(real x) {
    if (is_regular_real(x)) return exponent_real(x);
    return isnan(x) ? FP_ILOGBNAN : isinf(x) ? INT_MAX : FP_ILOGB0;
}

real logb_real(real x) {
    if (is_regular_real(x)) return (real)exponent_real(x);
    return isfinite(x) ? -INFINITY : fabs(x);
}

real nextafter_real(real x, real y) {
    if (isnan(x) || isnan(y)) return NAN;
    word from = bits_of(x), to = bits_of(y);
    if (from == to || ((from | to) & ~SIGN_MASK) == 0) return y;
    if (magnitude_bits_real(x) == 0) return real_from_bits((to & SIGN_MASK) | 1);
    bool outward = (from ^ to) < SIGN_MASK && from < to;
    return real_from_bits(outward ? from + 1 : from - 1);
}
