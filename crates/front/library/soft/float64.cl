// IEEE 754 sums and products on the bits of doubles, rounded to nearest even.
//
// A driver inlines these at every use, and its time goes by calls and branches. So they work on
// words, compute the usual result whatever the operands are, and select a special one at the end.

#include "float64.h"

// The 53 bits of the significand, at the top of the words.
uint2 f64_significand(uint2 x) {
    uint leading = (x.y & INFINITE) == 0u ? 0u : SIGN;
    return (uint2)(x.x << 11, leading | (x.y << 11 & ~SIGN) | x.x >> 21);
}

// The significand in xy, moved up until it leads with bit 63, and in z the exponent field that goes
// with it. That of zero is less than that of any product.
uint3 f64_normalize(uint2 x) {
    uint2 significand = f64_significand(x);
    uint zeros = u64_clz(significand).x;
    int field = max(FIELD(x), 1) - (int)zeros;
    return (uint3)(u64_shl(significand, zeros), (uint)(zeros == 64u ? -8192 : field));
}

// Rounds digits that lead with bit 62, or with a lower one if the field is 1.
ulong f64_pack(uint sign_bit, int field, uint2 digits) {
    uint2 rounded = u64_add(digits, (uint2)(0x1ffu + (digits.x >> 10 & 1u), 0u));
    // The leading bit adds one to the field, and so does a carry out of the fraction.
    uint high = ((uint)(field - 1) << 20) + (rounded.y >> 10);
    uint2 size = (uint2)(rounded.y << 22 | rounded.x >> 10, high);
    return as_ulong((field < 0x7ff ? size : (uint2)(0u, INFINITE)) | (uint2)(0u, sign_bit));
}

// Rounds digits that lead with bit 62 or 63, where the field is that of bit 62 and may be below 1.
ulong f64_nearest(uint sign_bit, int field, uint2 digits) {
    int shift = max((int)(digits.y >> 31), 1 - field);
    return f64_pack(sign_bit, field + shift, u64_shr_sticky(digits, (uint)shift));
}

// The operand of greater magnitude in xy, and the other in zw. A NaN is the greatest.
uint4 f64_sort(uint2 x, uint2 y) {
    uint4 operands = (uint4)(x, y);
    return u64_less(MAGNITUDE(x), MAGNITUDE(y)) ? operands.zwxy : operands;
}

// The sum of sorted operands, if the greater is not finite.
ulong f64_special_sum(uint4 sorted) {
    return as_ulong((uint2)(sorted.x, sorted.w == (sorted.y ^ SIGN) ? NOT_A_NUMBER : sorted.y));
}

ulong f64_add(ulong a, ulong b) {
    uint4 sorted = f64_sort(as_uint2(a), as_uint2(b));
    uint2 greater = sorted.xy, lesser = sorted.zw;
    int field = max(FIELD(greater), 1);
    uint2 aligned = u64_shr_sticky(f64_significand(lesser), (uint)(field - max(FIELD(lesser), 1) + 2));
    uint2 top = f64_significand(greater);
    top = (uint2)(top.y << 30 | top.x >> 2, top.y >> 2);
    uint2 sum = u64_add(top, u64_negate_if(aligned, (greater.y ^ lesser.y) >= SIGN));
    int shift = IS_ZERO(sum) ? field : min((int)u64_clz(sum).x - 1, field);
    uint sign_bit = (IS_ZERO(sum) ? greater.y & lesser.y : greater.y) & SIGN;
    ulong usual = f64_pack(sign_bit, field + 1 - shift, u64_shl(sum, (uint)shift));
    ulong special = f64_special_sum(sorted);
    return field == 0x7ff ? special : usual;
}

ulong f64_sub(ulong a, ulong b) {
    return f64_add(a, b ^ (ulong)SIGN << 32);
}

// All 128 bits, the low word first.
uint4 u64_wide_product(uint2 a, uint2 b) {
    uint2 low = u64_product(a.x, b.x);
    uint2 first = u64_add(u64_product(a.y, b.x), (uint2)(low.y, 0u));
    uint2 second = u64_add(u64_product(a.x, b.y), (uint2)(first.x, 0u));
    uint carries = first.y + second.y;
    uint2 high = u64_add(u64_product(a.y, b.y), (uint2)(carries, (uint)(carries < first.y)));
    return (uint4)(low.x, second.x, high);
}

// The product of sorted operands, if the greater is not finite.
ulong f64_special_product(uint4 sorted) {
    uint2 lesser = MAGNITUDE(sorted.zw);
    return as_ulong((uint2)(sorted.x, IS_ZERO(lesser) ? NOT_A_NUMBER : sorted.y ^ (sorted.w & SIGN)));
}

ulong f64_mul(ulong a, ulong b) {
    uint4 sorted = f64_sort(as_uint2(a), as_uint2(b));
    // If the greater is subnormal too, the product is zero however it is found.
    uint3 lesser = f64_normalize(sorted.zw);
    uint4 product = u64_wide_product(f64_significand(sorted.xy), lesser.xy);
    uint2 digits = (uint2)(product.z | min(product.x | product.y, 1u), product.w);
    ulong usual = f64_nearest((sorted.y ^ sorted.w) & SIGN, FIELD(sorted) + (int)lesser.z - 1023, digits);
    ulong special = f64_special_product(sorted);
    return FIELD(sorted) == 0x7ff ? special : usual;
}
