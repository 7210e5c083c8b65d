// For -cl-fast-relaxed-math, where one instruction is not enough.

// A negative base still has its whole powers.
float fast_pow_f32(float x, float y) {
    if (x == 0.0f) return y == 0.0f ? 1.0f : 0.0f;
    float size = native_powr(fabs(x), y);
    bool is_odd = floor(y * 0.5f) != y * 0.5f;
    return x < 0.0f && is_odd ? -size : size;
}

float fast_sincos_f32(float x, float *cosine) {
    *cosine = native_cos(x);
    return native_sin(x);
}
