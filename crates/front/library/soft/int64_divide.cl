// Division of 64-bit integers held as in int64.cl.

float u64_estimate(uint2 a) {
    return (float)a.y * 0x1p32f + (float)a.x;
}

// The quotient in xy and the remainder in zw.
uint4 u64_divide(uint2 a, uint2 b) {
    if ((a.y | b.y) == 0u || (b.x | b.y) == 0u) {
        uint divisor = max(b.x, 1u);
        return (uint4)(a.x / divisor, 0u, a.x % divisor, 0u);
    }
    // Low by more than all its rounding errors: a step never overshoots, and gains 18 bits.
    float inverse = (1.0f - 0x1p-19f) / u64_estimate(b);
    uint2 quotient = (uint2)(0u);
    uint2 rest = a;
    while (!u64_less(rest, b)) {
        uint2 part = u64_from_f32(max(u64_estimate(rest) * inverse, 1.0f));
        quotient = u64_add(quotient, part);
        rest = u64_sub(rest, u64_mul(part, b));
    }
    return (uint4)(quotient, rest);
}

uint2 u64_div(uint2 a, uint2 b) {
    return u64_divide(a, b).xy;
}

uint2 u64_rem(uint2 a, uint2 b) {
    return u64_divide(a, b).zw;
}

uint2 i64_div(uint2 a, uint2 b) {
    return u64_negate_if(u64_div(i64_magnitude(a), i64_magnitude(b)), (int)(a.y ^ b.y) < 0);
}

uint2 i64_rem(uint2 a, uint2 b) {
    return u64_negate_if(u64_rem(i64_magnitude(a), i64_magnitude(b)), (int)a.y < 0);
}
