// Comparing, converting and rounding to whole numbers, on the bits of doubles.

#define SIGN 0x8000000000000000ul
#define FRACTION 0x000ffffffffffffful
#define ONE_HALF 0x3fe0000000000000ul
#define ONE 0x3ff0000000000000ul

// An integer that sorts as the number does.
long f64_rank(ulong x) {
    return (long)x < 0l ? (long)(SIGN - x) : (long)x;
}

bool f64_equal(ulong a, ulong b) {
    return !f64_is_nan(a) && (a == b || f64_magnitude(a | b) == 0ul);
}

bool f64_less(ulong a, ulong b) {
    return !f64_is_nan(a) && !f64_is_nan(b) && f64_rank(a) < f64_rank(b);
}

bool f64_less_equal(ulong a, ulong b) {
    return !f64_is_nan(a) && !f64_is_nan(b) && f64_rank(a) <= f64_rank(b);
}

// The bits after the point, for a magnitude of at least one.
ulong f64_fraction_mask(ulong x) {
    return FRACTION >> min(f64_field(x) - 1023, 52);
}

ulong f64_whole(ulong x, bool outward) {
    if (f64_field(x) < 1023) return (x & SIGN) | (outward && f64_magnitude(x) != 0ul ? ONE : 0ul);
    ulong mask = f64_fraction_mask(x);
    return (outward ? x + mask : x) & ~mask;
}

ulong f64_trunc(ulong x) {
    return f64_whole(x, false);
}

ulong f64_floor(ulong x) {
    return f64_whole(x, (long)x < 0l);
}

ulong f64_ceil(ulong x) {
    return f64_whole(x, (long)x >= 0l);
}

ulong f64_rint(ulong x) {
    if (f64_field(x) < 1023) return (x & SIGN) | (f64_magnitude(x) > ONE_HALF ? ONE : 0ul);
    ulong mask = f64_fraction_mask(x);
    ulong odd = (ulong)((x & (mask + 1ul)) != 0ul);
    return (x + ((mask + odd) >> 1)) & ~mask;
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
    return f64_exact((uint)x & 0x80000000u, 0, abs(x));
}

ulong f64_from_f32(float x) {
    uint bits = as_uint(x);
    int field = (int)(bits >> 23 & 0xffu);
    int exponent = field == 0xff ? 1001 : max(field, 1) - 150;
    return f64_exact(bits & 0x80000000u, exponent, f32_significand(bits));
}

ulong f64_from_u64(ulong x) {
    return f64_nearest(0ul, 62, x);
}

ulong f64_from_i64(long x) {
    return f64_nearest((ulong)x & SIGN, 62, x < 0l ? -(ulong)x : (ulong)x);
}

float f64_to_f32(ulong x) {
    if (f64_is_nan(x)) return NAN;
    return f32_nearest(as_uint2(x).y & 0x80000000u, f64_field(x) - 1012, as_uint2(f64_significand(x)));
}

// Truncates. A number that does not fit gives any value, as in C.
long f64_to_i64(ulong x) {
    int exponent = f64_field(x) - 1023;
    ulong whole = exponent < 0 ? 0ul : (x << 11 | SIGN) >> (63 - exponent);
    return (long)((long)x < 0l ? -whole : whole);
}

ulong f64_to_u64(ulong x) {
    return (ulong)f64_to_i64(x);
}
