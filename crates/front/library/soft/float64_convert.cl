// Comparing, converting and rounding to whole numbers, on the bits of doubles.

#include "float64.h"

#define ONE 0x3ff00000u

// False if either is a NaN.
bool f64_ordered(uint2 x, uint2 y) {
    return max((x.y & ~SIGN) | min(x.x, 1u), (y.y & ~SIGN) | min(y.x, 1u)) <= INFINITE;
}

// A signed integer that sorts as the number does.
uint2 f64_rank(uint2 x) {
    return u64_negate_if(MAGNITUDE(x), x.y >= SIGN);
}

bool f64_equal(ulong a, ulong b) {
    bool same = as_ulong(f64_rank(as_uint2(a))) == as_ulong(f64_rank(as_uint2(b)));
    return f64_ordered(as_uint2(a), as_uint2(b)) && same;
}

bool f64_less(ulong a, ulong b) {
    bool less = i64_less(f64_rank(as_uint2(a)), f64_rank(as_uint2(b)));
    return f64_ordered(as_uint2(a), as_uint2(b)) && less;
}

bool f64_less_equal(ulong a, ulong b) {
    bool greater = i64_less(f64_rank(as_uint2(b)), f64_rank(as_uint2(a)));
    return f64_ordered(as_uint2(a), as_uint2(b)) && !greater;
}

// The bits after the point, for a magnitude of at least one.
uint2 f64_fraction_mask(uint2 x) {
    return u64_shr((uint2)(~0u, 0xfffffu), (uint)min(FIELD(x) - 1023, 52));
}

// Adds `nudge` and cuts off the fraction. A magnitude below one becomes one or zero.
ulong f64_whole(uint2 x, uint2 nudge, bool to_one) {
    uint2 large = u64_add(x, nudge) & ~f64_fraction_mask(x);
    uint2 small = (uint2)(0u, (x.y & SIGN) | (to_one ? ONE : 0u));
    return as_ulong(FIELD(x) < 1023 ? small : large);
}

ulong f64_trunc(ulong a) {
    return f64_whole(as_uint2(a), (uint2)(0u), false);
}

// Away from zero for numbers of the given sign, and toward it for the others.
ulong f64_whole_outward(uint2 x, uint sign_bit) {
    uint2 size = MAGNITUDE(x), mask = f64_fraction_mask(x);
    bool outward = (x.y & SIGN) == sign_bit && !IS_ZERO(size);
    return f64_whole(x, outward ? mask : (uint2)(0u), outward);
}

ulong f64_floor(ulong a) {
    return f64_whole_outward(as_uint2(a), SIGN);
}

ulong f64_ceil(ulong a) {
    return f64_whole_outward(as_uint2(a), 0u);
}

ulong f64_rint(ulong a) {
    uint2 x = as_uint2(a), mask = f64_fraction_mask(x);
    uint2 unit = u64_add(mask, (uint2)(1u, 0u));
    uint2 last_bit = x & unit;
    bool above_half = u64_less((uint2)(0u, 0x3fe00000u), MAGNITUDE(x));
    return f64_whole(x, u64_shr(IS_ZERO(last_bit) ? mask : unit, 1u), above_half);
}

// digits * 2^exponent, which needs no rounding.
ulong f64_exact(uint sign_bit, int exponent, uint digits) {
    uint zeros = clz(digits);
    uint fraction = digits << zeros << 1;
    uint field = digits == 0u ? 0u : (uint)(exponent + 1054) - zeros;
    return as_ulong((uint2)(fraction << 20, sign_bit | field << 20 | fraction >> 12));
}

ulong f64_from_u32(uint x) {
    return f64_exact(0u, 0, x);
}

ulong f64_from_i32(int x) {
    return f64_exact((uint)x & SIGN, 0, abs(x));
}

ulong f64_from_f32(float x) {
    uint bits = as_uint(x);
    int field = (int)(bits >> 23 & 0xffu);
    int exponent = field == 0xff ? 1001 : max(field, 1) - 150;
    return f64_exact(bits & SIGN, exponent, f32_significand(bits));
}

ulong f64_from_words(uint sign_bit, uint2 size) {
    uint zeros = u64_clz(size).x;
    return f64_nearest(sign_bit, zeros == 64u ? 0 : 1085 - (int)zeros, u64_shl(size, zeros));
}

ulong f64_from_u64(ulong x) {
    return f64_from_words(0u, as_uint2(x));
}

ulong f64_from_i64(long x) {
    return f64_from_words(as_uint2(x).y & SIGN, i64_magnitude(as_uint2(x)));
}

float f64_to_f32(ulong a) {
    uint2 x = as_uint2(a);
    return f64_ordered(x, x) ? f32_nearest(x.y & SIGN, FIELD(x) - 1023, f64_significand(x)) : NAN;
}

// Truncates. A number that does not fit gives any value, as in C.
long f64_to_i64(ulong a) {
    uint2 x = as_uint2(a);
    uint2 size = u64_shr(f64_significand(x), (uint)(1086 - FIELD(x)));
    return as_long(u64_negate_if(FIELD(x) < 1023 ? (uint2)(0u) : size, x.y >= SIGN));
}

ulong f64_to_u64(ulong a) {
    return (ulong)f64_to_i64(a);
}
