// Floats that are rounded in integer code, because a device may round either way or twice.

#define SIGN 0x80000000u
#define INFINITE 0x7f800000u
#define NOT_A_NUMBER 0x7fc00000u

// The float nearest to digits * 2^(exponent - 63).
float f32_nearest(uint sign_bit, int exponent, uint2 digits) {
    int zeros = (int)u64_clz(digits).x;
    int field = exponent - zeros + 127;
    if (zeros == 64 || field < -23) return as_float(sign_bit);
    if (field > 254) return as_float(sign_bit | INFINITE);
    uint2 top = u64_shl(digits, (uint)zeros);
    uint dropped = (uint)max(1 - field, 0) + 7u;
    uint kept = top.y >> 1 >> dropped;
    uint rest = top.y << (31u - dropped) | (uint)(top.x != 0u);
    // The leading bit adds one to the exponent field, and so does a carry out of the fraction.
    uint bits = ((uint)max(field - 1, 0) << 23) + kept;
    return as_float(sign_bit | (bits + (uint)(rest > SIGN - (kept & 1u))));
}

float u64_to_f32(uint2 a) {
    return f32_nearest(0u, 63, a);
}

float i64_to_f32(uint2 a) {
    return f32_nearest(a.y & SIGN, 63, i64_magnitude(a));
}

uint f32_significand(uint bits) {
    return (bits & 0x7fffffu) | (uint)((bits & INFINITE) != 0u) << 23;
}

// The significand, moved up until its leading bit is bit 30.
uint f32_digits(uint bits) {
    return f32_significand(bits) << (clz(f32_significand(bits)) - 1u);
}

// The power of two that the leading bit stands for; for zero, less than that of any product.
int f32_exponent(uint bits) {
    int zeros = (int)clz(f32_significand(bits));
    return zeros == 32 ? -1024 : max((int)(bits >> 23 & 0xffu), 1) - 119 - zeros;
}

// a * b + c, rounded once.
float soft_fma_f32(float a, float b, float c) {
    uint x = as_uint(a), y = as_uint(b), z = as_uint(c);
    if ((x & INFINITE) == INFINITE || (y & INFINITE) == INFINITE) return a * b + c;
    if ((z & INFINITE) == INFINITE) return c;
    int product_exponent = f32_exponent(x) + f32_exponent(y);
    int gap = product_exponent - f32_exponent(z);
    uint2 product = u64_product(f32_digits(x), f32_digits(y));
    uint2 addend = (uint2)(0u, f32_digits(z) >> 2);
    uint2 lesser = u64_shr_sticky(gap < 0 ? product : addend, abs(gap));
    uint2 sum = u64_add(gap < 0 ? addend : product, u64_negate_if(lesser, (int)(x ^ y ^ z) < 0));
    uint sign_bit = (sum.x | sum.y) == 0u ? (x ^ y) & z : (gap < 0 ? z : x ^ y) ^ sum.y;
    return f32_nearest(sign_bit & SIGN, product_exponent - min(gap, 0) + 3, i64_magnitude(sum));
}

// The device's own a * b + c, in the one form that a runner's trial speaks for. The product seems to
// depend on the addend, so a driver can neither share it with another sum nor move it away from this one.
float lone_fma_f32(float a, float b, float c) {
    return mad(as_float(as_uint(a) ^ (as_uint(c) & as_uint(__opaque(0.0f)))), b, c);
}

// The float nearest to x. Both halves and the product are exact, so only the sum is rounded.
float nearest_to_uint(uint x) {
    return (float)(int)(x >> 16) * 65536.0f + (float)(int)(x & 0xffffu);
}

// a / b, correctly rounded: long division, eight bits at a time.
float rounded_divide_f32(float a, float b) {
    uint x = as_uint(a) & ~SIGN, y = as_uint(b) & ~SIGN;
    uint sign_bit = (as_uint(a) ^ as_uint(b)) & SIGN;
    if (max(x, y) > INFINITE || (x == y && (x == 0u || x == INFINITE))) return as_float(x | NOT_A_NUMBER);
    if (x == INFINITE || y == 0u) return as_float(sign_bit | INFINITE);
    if (x == 0u || y == INFINITE) return as_float(sign_bit);
    uint divisor = f32_digits(y) >> 7;
    uint first = f32_digits(x);
    uint second = first % divisor << 8;
    uint third = second % divisor << 8;
    uint last = third % divisor << 8;
    uint quotient = first / divisor << 24 | second / divisor << 16 | third / divisor << 8 | last / divisor;
    return f32_nearest(sign_bit, f32_exponent(x) - f32_exponent(y), (uint2)(last % divisor, quotient));
}

// sqrt(a), correctly rounded: one step of Newton's method in integers, from a guess that may be off
// by 15 ULP. The square has 50 bits, but the remainders fit in its last 32.
float rounded_sqrt_f32(float a) {
    uint x = as_uint(a);
    if ((x & ~SIGN) == 0u || x == INFINITE) return a;
    if (x > INFINITE) return as_float(x | NOT_A_NUMBER);
    int exponent = f32_exponent(x);
    uint digits = f32_digits(x) >> (uint)(7 - (exponent & 1));
    uint root = (uint)sqrt((float)digits * 0x1p25f);
    int rest = (int)((digits << 25) - root * root);
    uint step = abs(rest) / (2u * root);
    root = rest < 0 ? root - step - 1u : root + step;
    rest = (int)((digits << 25) - root * root);
    return f32_nearest(0u, exponent >> 1, (uint2)((uint)(rest != 0), (root - (uint)(rest < 0)) << 7));
}
