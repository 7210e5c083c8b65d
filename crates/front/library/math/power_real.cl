// Powers and roots.

#include "generated/constants_real.h"

// |x|^y. The logarithms of zero and infinity carry those cases through by themselves.
real pow_of_magnitude_real(real x, real y) {
    if (magnitude_bits_real(x) == bits_of((real)1.0f) || (isfinite(y) && y == 0.0f)) return 1.0f;
    return exp_pair_real(pair_times_real(log_pair_real(fabs(x)), y));
}

real pow_real(real x, real y) {
    if (bits_of(y) == bits_of((real)2.0f)) return x * x;
    real size = pow_of_magnitude_real(x, y);
    if (!signbit(x)) return size;
    if (isnan(y) || trunc(y) != y) return is_regular_real(x) ? NAN : size;
    real halved = y * 0.5f;
    return negate_if_real(size, trunc(halved) != halved);
}

real powr_real(real x, real y) {
    bool negative = bits_of(x) > SIGN_MASK;
    bool indeterminate = is_regular_real(x) ? x == 1.0f && isinf(y) : y == 0.0f;
    if (negative || indeterminate || isnan(x) || isnan(y)) return NAN;
    return pow_of_magnitude_real(x, y);
}

real pown_real(real x, int n) {
    if (n == 0) return 1.0f;
    if (n == 2) return x * x;
    // A float cannot hold every int.
    int rest = abs(n) > 0x1000000u ? n & 0xff : 0;
    real2 logarithm = log_pair_real(fabs(x));
    real2 exponent = pair_times_real(logarithm, (real)(n - rest));
    exponent.y = mad(logarithm.x, (real)rest, exponent.y);
    return negate_if_real(exp_pair_real(exponent), signbit(x) && (n & 1) != 0);
}

real rootn_real(real x, int n) {
    bool odd = (n & 1) != 0;
    if (n == 0 || (!odd && bits_of(x) > SIGN_MASK)) return NAN;
    real2 exponent = pair_divide_real(log_pair_real(fabs(x)), (real2)((real)n, 0.0f));
    return negate_if_real(exp_pair_real(exponent), signbit(x) && odd);
}

// The device's guess has 19 good bits or more, and each step of Newton's method doubles them.
real cbrt_real(real x) {
    if (!is_regular_real(x)) return x;
    int exponent = exponent_real(x);
    int third = exponent / 3;
    real cube = real_from_bits(significand_real(x) + ((word)(exponent % 3 + BIAS - 1) << FRACTION_BITS));
    real root = native_exp2(native_log2((float)cube) * (1.0f / 3.0f));
    for (int good_bits = 19; good_bits < FRACTION_BITS; good_bits *= 2) {
        real2 square = exact_product_real(root, root);
        root += pair_shortfall_real(cube, pair_times_real(square, root)) / (3.0f * square.x);
    }
    return copysign_real(root * two_to_real((real)third), x);
}

real hypot_real(real x, real y) {
    word greatest = max(magnitude_bits_real(x), magnitude_bits_real(y));
    if (greatest >= EXPONENT_MASK) return isinf(x) || isinf(y) ? INFINITY : NAN;
    // Powers of two that keep the squares in range.
    word unit = clamp(greatest & EXPONENT_MASK, LEADING_BIT, EXPONENT_MASK - 2 * LEADING_BIT);
    real inverse = real_from_bits(EXPONENT_MASK - LEADING_BIT - unit);
    real a = __opaque(x * inverse), b = __opaque(y * inverse);
    return sqrt(mad(a, a, b * b)) * real_from_bits(unit);
}

#if WORD_BITS == 64
real rsqrt_real(real x) {
    return 1.0f / __opaque(sqrt(x));
}
#endif
