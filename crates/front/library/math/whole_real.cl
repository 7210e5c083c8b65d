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

// |x| modulo |y| by long division of the significands, and the last bits of the quotient.
real long_division_real(real x, real y, uint *quotient) {
    *quotient = 0u;
    if (!isfinite(x) || isnan(y) || magnitude_bits_real(y) == 0) return NAN;
    if (magnitude_bits_real(x) < magnitude_bits_real(y)) return fabs(x);
    word rest = significand_real(x), divisor = significand_real(y);
    int exponent = exponent_real(y);
    int gap = exponent_real(x) - exponent;
    do {
        int places = min(gap, EXPONENT_BITS);
        word digit = (rest << places) / divisor;
        rest = (rest << places) - digit * divisor;
        *quotient = (*quotient << places) + (uint)digit;
        gap -= places;
    } while (gap > 0);
    return scale_real((real)rest, (real)(exponent - FRACTION_BITS));
}

real fmod_real(real x, real y) {
    uint quotient;
    return copysign_real(long_division_real(x, y, &quotient), x);
}

real remquo_real(real x, real y, int *last_bits) {
    uint quotient;
    real rest = long_division_real(x, y, &quotient);
    real lack = fabs(y) - rest;
    bool upward = !isnan(rest) && bits_of(lack) < bits_of(rest) + (quotient & 1u);
    int size = (int)((quotient + (uint)upward) & 0x7fu);
    *last_bits = signbit(x) == signbit(y) ? size : -size;
    return negate_if_real(upward ? lack : rest, upward != (bool)signbit(x));
}

real remainder_real(real x, real y) {
    int last_bits;
    return remquo_real(x, y, &last_bits);
}
