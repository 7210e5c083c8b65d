// Whole and fractional parts, and remainders. All are exact.

#include "generated/constants_real.h"

real round_real(real x) {
    real whole = trunc(x);
    return copysign_real(fabs(x - whole) >= 0.5f ? fabs(whole) + 1.0f : whole, x);
}

real modf_real(real x, real *whole) {
    *whole = copysign_real(trunc(x), x);
    return copysign_real(isinf(x) ? 0.0f : x - trunc(x), x);
}

real fract_real(real x, real *whole) {
    *whole = floor(x);
    if (!is_regular_real(x)) return isnan(x) ? x : copysign_real(0.0f, x);
    return min(x - floor(x), real_from_bits(bits_of((real)1.0f) - 1));
}

// x - n y by long division of the significands, where n is x / y rounded toward zero or to the
// nearest. *quotient gets the last bits of |n|.
real division_rest_real(real x, real y, bool to_nearest, uint *quotient) {
    *quotient = 0u;
    if (!isfinite(x) || isnan(y) || magnitude_bits_real(y) == 0) return NAN;
    // One bit lower than y's, so as to take in an x between y / 2 and y.
    int exponent = exponent_real(y) - 1;
    int gap = exponent_real(x) - exponent;
    if (gap < 0 || isinf(y) || magnitude_bits_real(x) == 0) return x;
    word rest = significand_real(x), divisor = significand_real(y) << 1;
    while (gap > 0) {
        int places = min(gap, EXPONENT_BITS - 1);
        word digit = (rest << places) / divisor;
        rest = (rest << places) - digit * divisor;
        *quotient = (*quotient << places) + (uint)digit;
        gap -= places;
    }
    bool upward = to_nearest && 2 * rest + (*quotient & 1u) > divisor;
    *quotient += (uint)upward;
    if (rest == 0) return copysign_real(0.0f, x);
    real size = scale_real((real)(upward ? divisor - rest : rest), (real)(exponent - FRACTION_BITS));
    return negate_if_real(size, upward != (bool)signbit(x));
}

real fmod_real(real x, real y) {
    uint quotient;
    return division_rest_real(x, y, false, &quotient);
}

real remainder_real(real x, real y) {
    uint quotient;
    return division_rest_real(x, y, true, &quotient);
}

real remquo_real(real x, real y, int *last_bits) {
    uint quotient;
    real rest = division_rest_real(x, y, true, &quotient);
    int size = (int)(quotient & 0x7fu);
    *last_bits = signbit(x) == signbit(y) ? size : -size;
    return rest;
}
