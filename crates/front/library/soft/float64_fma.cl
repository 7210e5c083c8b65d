// a * b + c on the bits of doubles, rounded once. The sum is found in 128 bits, the low word first.

#include "float64.h"

uint4 u128_shr_sticky(uint4 a, uint count) {
    uint4 by_half = (uint4)(a.z | min(a.x | a.y, 1u), a.w, 0u, 0u);
    uint4 words = count < 64u ? a : by_half;
    uint places = min(count, 127u) & 63u;
    uint2 crossing = u64_shl(u64_shl(words.zw, 1u), ~places);
    return (uint4)(u64_shr_sticky(words.xy, places) | crossing, u64_shr(words.zw, places));
}

uint4 u128_add(uint4 a, uint4 b) {
    uint2 low = u64_add(a.xy, b.xy);
    return (uint4)(low, u64_add(u64_add(a.zw, b.zw), (uint2)((uint)u64_less(low, a.xy), 0u)));
}

uint4 u128_negate_if(uint4 a, bool negate) {
    uint4 negated = (uint4)(u64_negate(a.xy), u64_add(~a.zw, (uint2)((uint)IS_ZERO(a), 0u)));
    return negate ? negated : a;
}

// Where an operand is not finite.
ulong f64_special_fma(uint4 factors, uint2 addend) {
    if (FIELD(factors) != 0x7ff) return as_ulong(addend);
    return f64_special_sum(f64_sort(as_uint2(f64_special_product(factors)), addend));
}

ulong f64_fma(ulong a, ulong b, ulong c) {
    uint4 factors = f64_sort(as_uint2(a), as_uint2(b));
    uint2 third = as_uint2(c);
    if (max(FIELD(factors), FIELD(third)) == 0x7ff) return f64_special_fma(factors, third);
    uint3 x = f64_normalize(factors.xy), y = f64_normalize(factors.zw), z = f64_normalize(third);
    // Both terms have room for a carry and a sign above bit 124, for which their fields stand.
    uint4 product = u64_wide_product(u64_shr(x.xy, 2u), y.xy);
    uint4 addend = (uint4)(0u, 0u, u64_shr(z.xy, 3u));
    int gap = (int)(x.z + y.z - z.z) - 1023;
    uint product_sign = factors.y ^ factors.w;
    uint4 lesser = u128_shr_sticky(gap < 0 ? product : addend, abs(gap));
    uint4 sum = u128_add(gap < 0 ? addend : product, u128_negate_if(lesser, (product_sign ^ third.y) >= SIGN));
    if ((sum.x | sum.y | sum.z | sum.w) == 0u) return as_ulong((uint2)(0u, product_sign & third.y & SIGN));
    uint sign_bit = ((gap < 0 ? third.y : product_sign) ^ sum.w) & SIGN;
    uint4 size = u128_negate_if(sum, sum.w >= SIGN);
    uint high_zeros = u64_clz(size.zw).x;
    uint2 digits = u128_shr_sticky(size, 64u - high_zeros).xy;
    uint zeros = u64_clz(digits).x;
    int field = (int)(z.z + 2u - high_zeros - zeros) + max(gap, 0);
    return f64_nearest(sign_bit, field, u64_shl(digits, zeros));
}
