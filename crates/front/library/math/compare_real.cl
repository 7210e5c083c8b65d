// The greater, the lesser and the difference of two numbers.

#include "generated/constants_real.h"

real fmin_real(real x, real y) {
    return isnan(x) ? y : isnan(y) ? x : min(x, y);
}

real fmax_real(real x, real y) {
    return isnan(x) ? y : isnan(y) ? x : max(x, y);
}

real minmag_real(real x, real y) {
    word a = magnitude_bits_real(x), b = magnitude_bits_real(y);
    return a < b ? x : b < a ? y : fmin_real(x, y);
}

real maxmag_real(real x, real y) {
    word a = magnitude_bits_real(x), b = magnitude_bits_real(y);
    if (a == b || max(a, b) > EXPONENT_MASK) return fmax_real(x, y);
    return a > b ? x : y;
}

real fdim_real(real x, real y) {
    if (isnan(x) || isnan(y)) return NAN;
    return x > y ? x - y : 0.0f;
}
