// Quotients and square roots on the bits of doubles, rounded to nearest even.

#include "float64.h"

// Where an operand is zero or not finite.
ulong f64_special_quotient(uint2 dividend, uint2 divisor) {
    uint2 size = MAGNITUDE(divisor);
    // Zero and infinity are each other's inverses, and any other number will do as its own.
    uint swap = (size.x | min(size.y, size.y ^ INFINITE)) == 0u ? INFINITE : 0u;
    uint4 factors = f64_sort(dividend, (uint2)(divisor.x, divisor.y ^ swap));
    ulong zero = as_ulong((uint2)(0u, (dividend.y ^ divisor.y) & SIGN));
    ulong other = f64_special_product(factors);
    return FIELD(factors) == 0x7ff ? other : zero;
}

// Long division, with digits of 14 bits that a float guesses from just below.
ulong f64_div(ulong a, ulong b) {
    uint2 top = as_uint2(a), bottom = as_uint2(b);
    uint3 x = f64_normalize(top), y = f64_normalize(bottom);
    if (max(FIELD(top), FIELD(bottom)) == 0x7ff || min(x.y, y.y) == 0u) return f64_special_quotient(top, bottom);
    ulong rest = as_ulong(x.xy) >> 11;
    ulong divisor = as_ulong(y.xy) >> 11;
    float inverse = 0x1.ffffcp13f / (float)(y.y >> 1);
    ulong quotient = 0ul;
    while (quotient < 1ul << 54) {
        ulong digit = (uint)((float)(uint)(rest >> 22) * inverse);
        quotient = (quotient << 14) + digit;
        rest = (rest << 14) - digit * divisor;
    }
    quotient += (ulong)(rest >= divisor);
    bool inexact = rest != (rest >= divisor ? divisor : 0ul);
    uint2 digits = as_uint2(quotient << 7 | (ulong)inexact);
    return f64_nearest((top.y ^ bottom.y) & SIGN, (int)(x.z - y.z) + 1022, digits);
}

// Newton's method from the float root, 10 more bits a step, with an exact remainder.
ulong f64_sqrt(ulong a) {
    uint2 words = as_uint2(a);
    uint3 x = f64_normalize(words);
    if (x.y == 0u) return a;
    if (words.y >= INFINITE) return as_ulong((uint2)(words.x, words.y >= SIGN ? NOT_A_NUMBER : words.y));
    int exponent = (int)x.z - 1023;
    ulong square = as_ulong(x.xy) >> (11 - (exponent & 1));
    float estimate = sqrt((float)(uint)(square >> 22)) * 0x1p11f;
    float inverse = 0x1p15f / estimate;
    ulong root = (uint)estimate;
    long rest = (long)(square - root * root);
    for (int shift = 6; root < 1ul << 55; shift += 10) {
        root = (root << 10) + (ulong)(int)rint((float)(int)(rest >> shift) * inverse);
        square <<= 20;
        rest = (long)(square - root * root);
    }
    root -= (ulong)(rest < 0l);
    return f64_pack(0u, (exponent >> 1) + 1023, as_uint2(root << 6 | (ulong)(rest != 0l)));
}
