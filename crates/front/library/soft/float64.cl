// IEEE 754 arithmetic on the bits of doubles, rounded to nearest even.

#define SIGN 0x8000000000000000ul
#define INFINITE 0x7ff0000000000000ul
#define NOT_A_NUMBER 0x7ff8000000000000ul

ulong f64_magnitude(ulong x) {
    return x & ~SIGN;
}

int f64_field(ulong x) {
    return (int)(as_uint2(x).y >> 20 & 0x7ffu);
}

bool f64_is_finite(ulong x) {
    return f64_field(x) != 0x7ff;
}

bool f64_is_nan(ulong x) {
    return f64_magnitude(x) > INFINITE;
}

ulong f64_significand(ulong x) {
    uint2 words = as_uint2(x);
    return as_ulong((uint2)(words.x, (words.y & 0xfffffu) | (uint)(f64_field(x) != 0) << 20));
}

// The significand, moved up until its leading bit is bit 63.
ulong f64_digits(ulong x) {
    ulong significand = f64_significand(x);
    return significand << clz(significand);
}

// The power of two that the leading bit stands for; for zero, less than that of any product.
int f64_exponent(ulong x) {
    int zeros = (int)clz(f64_significand(x));
    return zeros == 64 ? -8192 : max(f64_field(x), 1) - 1012 - zeros;
}

// Shifts right, and sets the last bit if anything was lost, so that rounding still sees it.
ulong f64_shr_sticky(ulong digits, int count) {
    int places = min(count, 63);
    ulong kept = digits >> places;
    return kept | (ulong)(kept << places != digits);
}

// The double nearest to digits * 2^(exponent - 62).
ulong f64_nearest(ulong sign_bit, int exponent, ulong digits) {
    int shift = min((int)clz(digits) - 1, exponent + 1022);
    ulong top = shift < 0 ? f64_shr_sticky(digits, -shift) : digits << shift;
    // The leading bit adds one to the exponent field, and so does a carry out of the fraction.
    int field = digits == 0ul ? 0 : exponent - shift + 1022;
    ulong rounded = (top + (ulong)(0x1ffu + ((uint)top >> 10 & 1u))) >> 10;
    return sign_bit | (field > 2045 ? INFINITE : as_ulong((uint2)(0u, (uint)field << 20)) + rounded);
}

// Where an operand is not finite.
ulong f64_special_sum(ulong a, ulong b) {
    if (f64_is_finite(a) || f64_is_finite(b)) return f64_is_finite(a) ? b : a;
    return a == b ? a : NOT_A_NUMBER;
}

ulong f64_add(ulong a, ulong b) {
    if (!f64_is_finite(a) || !f64_is_finite(b)) return f64_special_sum(a, b);
    bool ordered = f64_magnitude(b) < f64_magnitude(a);
    ulong greater = ordered ? a : b;
    ulong lesser = ordered ? b : a;
    int field = max(f64_field(greater), 1);
    ulong aligned = f64_shr_sticky(f64_significand(lesser) << 9, field - max(f64_field(lesser), 1));
    ulong sum = (f64_significand(greater) << 9) + ((long)(a ^ b) < 0l ? -aligned : aligned);
    return f64_nearest((sum == 0ul ? a & b : greater) & SIGN, field - 1022, sum);
}

ulong f64_sub(ulong a, ulong b) {
    return f64_add(a, b ^ SIGN);
}

// Where an operand is not finite.
ulong f64_special_product(ulong a, ulong b) {
    bool undefined = f64_is_nan(a) || f64_is_nan(b) || f64_magnitude(a) == 0ul || f64_magnitude(b) == 0ul;
    return undefined ? NOT_A_NUMBER : ((a ^ b) & SIGN) | INFINITE;
}

// The product of the significands: 128 bits, low word first, that lead with bit 124 or 125.
ulong2 f64_wide_product(ulong a, ulong b) {
    uint2 x = as_uint2(f64_digits(a) >> 1);
    uint2 y = as_uint2(f64_digits(b) >> 1);
    ulong low = (ulong)x.x * y.x;
    ulong middle = (ulong)x.x * y.y + (ulong)x.y * y.x + (low >> 32);
    return (ulong2)(middle << 32 | (uint)low, (ulong)x.y * y.y + (middle >> 32));
}

ulong f64_mul(ulong a, ulong b) {
    if (!f64_is_finite(a) || !f64_is_finite(b)) return f64_special_product(a, b);
    ulong2 product = f64_wide_product(a, b);
    int exponent = f64_exponent(a) + f64_exponent(b) + 2;
    return f64_nearest((a ^ b) & SIGN, exponent, product.y | (ulong)(product.x != 0ul));
}

ulong2 f64_wide_shr_sticky(ulong2 a, int count) {
    if (count >= 64) return (ulong2)(f64_shr_sticky(a.y, count - 64) | (ulong)(a.x != 0ul), 0ul);
    return (ulong2)(a.y << 1 << (63 - count) | f64_shr_sticky(a.x, count), a.y >> count);
}

ulong2 f64_wide_negate_if(ulong2 a, bool negate) {
    return negate ? (ulong2)(-a.x, ~a.y + (ulong)(a.x == 0ul)) : a;
}

ulong f64_fma(ulong a, ulong b, ulong c) {
    if (!f64_is_finite(a) || !f64_is_finite(b)) return f64_special_sum(f64_special_product(a, b), c);
    if (!f64_is_finite(c)) return c;
    int product_exponent = f64_exponent(a) + f64_exponent(b);
    int gap = product_exponent - f64_exponent(c);
    ulong2 product = f64_wide_product(a, b);
    ulong2 addend = (ulong2)(0ul, f64_digits(c) >> 3);
    ulong2 greater = gap < 0 ? addend : product;
    ulong2 lesser = f64_wide_shr_sticky(gap < 0 ? product : addend, (int)abs(gap));
    lesser = f64_wide_negate_if(lesser, (long)(a ^ b ^ c) < 0l);
    ulong low = greater.x + lesser.x;
    ulong high = greater.y + lesser.y + (ulong)(low < lesser.x);
    ulong sign_bit = (low | high) == 0ul ? (a ^ b) & c : (gap < 0 ? c : a ^ b) ^ high;
    ulong2 sum = f64_wide_negate_if((ulong2)(low, high), (long)high < 0l);
    int shift = (int)clz(sum.y) - 1;
    ulong digits = sum.y << shift | f64_shr_sticky(sum.x, 64 - shift);
    return f64_nearest(sign_bit & SIGN, product_exponent - min(gap, 0) + 2 - shift, digits);
}

// Long division, with digits of 14 bits that a float guesses from just below.
ulong f64_div(ulong a, ulong b) {
    ulong sign_bit = (a ^ b) & SIGN;
    if (f64_magnitude(b) == INFINITE) return f64_is_finite(a) ? sign_bit : NOT_A_NUMBER;
    if (f64_magnitude(b) == 0ul) return f64_special_product(a, b | INFINITE);
    if (!f64_is_finite(a) || !f64_is_finite(b)) return f64_special_product(a, b);
    ulong rest = f64_digits(a) >> 11;
    ulong divisor = f64_digits(b) >> 11;
    float inverse = 0x1.ffffcp13f / (float)(uint)(divisor >> 22);
    ulong quotient = 0ul;
    for (int i = 0; i < 4; i++) {
        ulong digit = (uint)((float)(uint)(rest >> 22) * inverse);
        quotient = (quotient << 14) + digit;
        rest = (rest << 14) - digit * divisor;
    }
    quotient += (ulong)(rest >= divisor);
    bool inexact = rest != 0ul && rest != divisor;
    return f64_nearest(sign_bit, f64_exponent(a) - f64_exponent(b) + 6, quotient | (ulong)inexact);
}

// Newton's method from the float root, 10 more bits a step, with an exact remainder.
ulong f64_sqrt(ulong x) {
    if (f64_magnitude(x) == 0ul || x == INFINITE) return x;
    if (x > INFINITE) return NOT_A_NUMBER;
    int exponent = f64_exponent(x);
    ulong square = f64_digits(x) >> (11 - (exponent & 1));
    float estimate = sqrt((float)(uint)(square >> 22)) * 0x1p11f;
    float inverse = 0x1p15f / estimate;
    ulong root = (uint)estimate;
    long rest = (long)(square - root * root);
    for (int shift = 6; shift < 36; shift += 10) {
        root = (root << 10) + (ulong)(int)rint((float)(int)(rest >> shift) * inverse);
        square <<= 20;
        rest = (long)(square - root * root);
    }
    return f64_nearest(0ul, (exponent >> 1) + 6, (root - (ulong)(rest < 0l)) | (ulong)(rest != 0l));
}
