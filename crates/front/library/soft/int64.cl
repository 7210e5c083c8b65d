// 64-bit integers for devices without them: a uint2 holds the low word in x and the high in y.

uint2 u64_add(uint2 a, uint2 b) {
    uint low = a.x + b.x;
    return (uint2)(low, a.y + b.y + (uint)(low < a.x));
}

uint2 u64_sub(uint2 a, uint2 b) {
    return (uint2)(a.x - b.x, a.y - b.y - (uint)(a.x < b.x));
}

uint2 u64_negate(uint2 a) {
    return (uint2)(0u - a.x, ~a.y + (uint)(a.x == 0u));
}

uint2 u64_negate_if(uint2 a, bool negate) {
    uint2 negated = u64_negate(a);
    return negate ? negated : a;
}

uint2 i64_magnitude(uint2 a) {
    return u64_negate_if(a, (int)a.y < 0);
}

// The whole product of two words, from their halves.
uint2 u64_product(uint a, uint b) {
    uint a_low = a & 0xffffu, a_high = a >> 16;
    uint b_low = b & 0xffffu, b_high = b >> 16;
    uint first = a_high * b_low + (a_low * b_low >> 16);
    uint second = a_low * b_high + (first & 0xffffu);
    return (uint2)(a * b, a_high * b_high + (first >> 16) + (second >> 16));
}

uint2 u64_mul(uint2 a, uint2 b) {
    uint2 low = u64_product(a.x, b.x);
    return (uint2)(low.x, low.y + a.x * b.y + a.y * b.x);
}

// The bits that cross between the words move in two steps, as no shift may be by 32.
uint2 u64_shl(uint2 a, uint count) {
    uint low = a.x << count;
    uint high = a.y << count | a.x >> 1 >> ~count;
    return (count & 32u) == 0u ? (uint2)(low, high) : (uint2)(0u, low);
}

uint2 u64_shr(uint2 a, uint count) {
    uint low = a.x >> count | a.y << 1 << ~count;
    uint high = a.y >> count;
    return (count & 32u) == 0u ? (uint2)(low, high) : (uint2)(high, 0u);
}

uint2 i64_shr(uint2 a, uint count) {
    uint low = a.x >> count | a.y << 1 << ~count;
    uint high = (uint)((int)a.y >> count);
    return (count & 32u) == 0u ? (uint2)(low, high) : (uint2)(high, (uint)((int)a.y >> 31));
}

// Shifts by any count, and sets the last bit if anything was lost, so that rounding still sees it.
uint2 u64_shr_sticky(uint2 a, uint count) {
    uint places = min(count, 63u);
    uint2 by_word = (uint2)(a.y | min(a.x, 1u), 0u);
    uint2 words = places < 32u ? a : by_word;
    uint lost = words.x << 1 << ~places;
    return (uint2)(words.x >> places | words.y << 1 << ~places | min(lost, 1u), words.y >> places);
}

bool u64_less(uint2 a, uint2 b) {
    return (a.y == b.y ? a.x : a.y) < (a.y == b.y ? b.x : b.y);
}

bool i64_less(uint2 a, uint2 b) {
    return u64_less((uint2)(a.x, a.y ^ 0x80000000u), (uint2)(b.x, b.y ^ 0x80000000u));
}

uint2 u64_clz(uint2 a) {
    return (uint2)(clz(a.y == 0u ? a.x : a.y) + (a.y == 0u ? 32u : 0u), 0u);
}

uint2 u64_popcount(uint2 a) {
    return (uint2)(popcount(a.x) + popcount(a.y), 0u);
}

uint2 i64_from_i32(int a) {
    return (uint2)((uint)a, (uint)(a >> 31));
}

uint2 u64_from_f32(float a) {
    float high = trunc(a * 0x1p-32f);
    return (uint2)((uint)(a - high * 0x1p32f), (uint)high);
}

uint2 i64_from_f32(float a) {
    return u64_negate_if(u64_from_f32(fabs(a)), a < 0.0f);
}
