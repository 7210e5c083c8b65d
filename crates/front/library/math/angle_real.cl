// Reducing an angle to quarter turns and a rest of at most an eighth of a turn. Each function gives
// the rest of |x| in radians, and the number of quarter turns in the last two bits of *quadrant.

#include "generated/constants_real.h"

// One word of 2 / pi, from any bit on.
word two_over_pi_bits_real(int position) {
    int index = position / WORD_BITS, shift = position % WORD_BITS;
    word next = two_over_pi_word_real(index + 1) >> 1 >> (WORD_BITS - 1 - shift);
    return two_over_pi_word_real(index) << shift | next;
}

// Multiplies by 2 / pi in integers. Its earlier bits would only add whole turns, and three words
// are enough for the angle that comes closest to a multiple of pi / 2.
real reduce_large_angle_real(real x, int *quadrant) {
    int position = (int)(magnitude_bits_real(x) >> FRACTION_BITS) - BIAS - FRACTION_BITS + WORD_BITS - 2;
    word digits = (bits_of(x) & FRACTION_MASK) | LEADING_BIT;
    word high = 0, low = 0, carry = 0;
    for (int i = 2; i >= 0; i--) {
        word factor = two_over_pi_bits_real(position + i * WORD_BITS);
        low = high;
        high = digits * factor + carry;
        carry = mul_hi(digits, factor) + (word)(high < carry);
    }
    *quadrant = (int)((high + (SIGN_MASK >> 2)) >> (WORD_BITS - 2));
    // What is left is a signed fraction of a quarter turn, of two words.
    bool negative = (signed_word)(high << 2) < 0;
    word flip = negative ? ~(word)0 : 0;
    high = (high << 2 | low >> (WORD_BITS - 2)) ^ flip;
    low = (low << 2) ^ flip;
    word zeros = clz(high);
    word rest = mul_hi(high << zeros | low >> (WORD_BITS - zeros), QUARTER_PI_WORD);
    real unit = real_from_bits((BIAS + 1 - WORD_BITS - zeros) << FRACTION_BITS);
    return negate_if_real((real)rest * unit, negative);
}

real reduce_angle_real(real x, int *quadrant) {
    if (!is_within_real(x, TRIG_LIMIT)) {
        *quadrant = 0;
        return isfinite(x) ? reduce_large_angle_real(x, quadrant) : NAN;
    }
    real k = rint(fabs(x) * (2.0f * INVERSE_PI));
    *quadrant = (int)k;
    // The first three pieces of pi / 2 are so short that their products with k are exact.
    real rest = __opaque(mad(k, -HALF_PI_1, fabs(x)));
    rest = __opaque(mad(k, -HALF_PI_2, rest));
    rest = __opaque(mad(k, -HALF_PI_3, rest));
    return mad(k, -HALF_PI_4, rest);
}

// For an angle in units of pi.
real reduce_half_turns_real(real x, int *quadrant) {
    *quadrant = 0;
    if (!isfinite(x)) return NAN;
    real within_turn = __opaque(mad(trunc(fabs(x) * 0.5f), (real)-2.0f, fabs(x)));
    real k = rint(within_turn * 2.0f);
    *quadrant = (int)k;
    return __opaque(mad(k, (real)-0.5f, within_turn)) * PI;
}
