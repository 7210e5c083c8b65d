// Conversions to and from the bits of a half. WGSL's own may flush subnormals and round any way.

#define TO_NEAREST 0
#define UPWARD 2
#define DOWNWARD 3

float soft_f16_to_f32(uint bits) {
    uint size = bits & 0x7fffu;
    uint rebias = size >= 0x7c00u ? 0x70000000u : 0x38000000u;
    uint wide = size < 0x400u ? as_uint((float)size * 0x1p-24f) : (size << 13) + rebias;
    return as_float((bits & 0x8000u) << 16 | wide);
}

// Adding 0.5 leaves a small number's bits, rounded, where a subnormal half has them.
uint soft_nearest_f16(float x) {
    uint size = as_uint(x) & 0x7fffffffu;
    uint normal = min((size - 0x37fff001u + (size >> 13 & 1u)) >> 13, 0x7c00u);
    uint bits = size < 0x38800000u ? as_uint(as_float(size) + 0.5f) & 0x7ffu : normal;
    return as_uint(x) >> 16 & 0x8000u | (size > 0x7f800000u ? 0x7e00u : bits);
}

// The product of two halves is exact. The sum's last bit records what was cut off, so only one rounding counts.
uint soft_fma_f16(float a, float b, float c) {
    float product = __opaque(a * b);
    float sum = __opaque(product + c);
    float kept = __opaque(sum - product);
    float lost = __opaque(product - __opaque(sum - kept)) + __opaque(c - kept);
    uint bits = as_uint(sum);
    bool is_inexact = (as_uint(lost) & 0x7fffffffu) != 0u && (bits & 0x7fffffffu) < 0x7f800000u;
    uint odd = (bits - ((bits ^ as_uint(lost)) >> 31)) | 1u;
    return soft_nearest_f16(as_float(is_inexact ? odd : bits));
}

// mode: 0 to nearest even, 1 toward zero, 2 upward, 3 downward.
uint soft_f32_to_f16(float x, int mode) {
    uint sign_bit = as_uint(x) >> 16 & 0x8000u;
    uint size = as_uint(x) & 0x7fffffffu;
    if (size >= 0x7f800000u) return sign_bit | (size == 0x7f800000u ? 0x7c00u : 0x7e00u);
    // Everything from 65536 up rounds as the float just below it does.
    size = min(size, 0x477fffffu);
    int above_subnormal = (int)(size >> 23) - 113;
    uint dropped = (uint)clamp(13 - above_subnormal, 13, 25);
    uint bits = ((uint)max(above_subnormal, 0) << 10) + (f32_significand(size) >> dropped);
    uint rest = f32_significand(size) << (32u - dropped);
    bool outward = mode == (sign_bit == 0u ? UPWARD : DOWNWARD);
    bool grows = mode == TO_NEAREST ? rest > 0x80000000u - (bits & 1u) : outward && rest != 0u;
    return sign_bit | (bits + (uint)grows);
}

// Goes through a float whose last bit records what was cut off, so that only one rounding counts.
uint soft_f64_to_f16(double x, int mode) {
    uint2 bits = as_uint2(x);
    uint field = bits.y >> 20 & 0x7ffu;
    uint fraction = (bits.y & 0xfffffu) << 3 | (uint)(bits.x != 0u);
    uint narrow_field = field == 0u || field == 0x7ffu ? field & 0xffu : clamp(field, 897u, 1150u) - 896u;
    return soft_f32_to_f16(as_float((bits.y & 0x80000000u) | narrow_field << 23 | fraction), mode);
}
