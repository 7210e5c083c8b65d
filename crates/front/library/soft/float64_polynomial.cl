// Horner's rule for software doubles, in fixed point: a step has no exponent to align and nothing to round.

#include "float64.h"

// The high half of the product, to within three units.
uint2 u64_rough_high(uint2 a, uint2 b) {
    uint2 sum = u64_add(u64_product(a.y, b.y), (uint2)(u64_product(a.y, b.x).y, 0u));
    return u64_add(sum, (uint2)(u64_product(a.x, b.y).y, 0u));
}

// p * x + term. The bits of `size` are those of |x| from 2^0 down, and the others are signed, from 2^1 down.
uint2 fixed_step(uint2 p, uint2 size, bool is_negative, uint2 term) {
    uint2 product = u64_sub(u64_rough_high(p, size), p.y >= SIGN ? size : (uint2)0u);
    return u64_add(u64_negate_if(u64_shl(product, 1u), is_negative), term);
}

// For an |x| below 2.
uint2 fixed_size(uint2 x) {
    return u64_shr_sticky(f64_significand(x), (uint)(1023 - FIELD(x)));
}

ulong fixed_to_f64(uint2 p) {
    uint2 size = i64_magnitude(p);
    uint zeros = u64_clz(size).x;
    return f64_nearest(p.y & SIGN, 1023 - (int)zeros, u64_shl(size, zeros));
}
