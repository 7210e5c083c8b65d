// Sine, cosine and tangent, of angles reduced as in angle_real.cl.

#include "generated/constants_real.h"

real sin_near_zero_real(real r) {
    real square = r * r;
    return mad(r * square, sin_polynomial_real(square), r);
}

real cos_near_zero_real(real r) {
    real square = r * r;
    return mad(mad(cos_polynomial_real(square), square, (real)-0.5f), square, (real)1.0f);
}

real sin_in_quadrant_real(real r, int quadrant) {
    real size = (quadrant & 1) == 0 ? sin_near_zero_real(r) : cos_near_zero_real(r);
    return negate_if_real(size, (quadrant & 2) != 0);
}

real tan_in_quadrant_real(real r, int quadrant) {
    real square = r * r;
    real tangent = mad(r * square, tan_polynomial_real(square), r);
    return (quadrant & 1) == 0 ? tangent : -1.0f / tangent;
}

real sin_real(real x) {
    int quadrant;
    real r = reduce_angle_real(x, &quadrant);
    return negate_if_real(sin_in_quadrant_real(r, quadrant), signbit(x));
}

real cos_real(real x) {
    int quadrant;
    real r = reduce_angle_real(x, &quadrant);
    return sin_in_quadrant_real(r, quadrant + 1);
}

real sincos_real(real x, real *cosine) {
    int quadrant;
    real r = reduce_angle_real(x, &quadrant);
    real s = sin_near_zero_real(r), c = cos_near_zero_real(r);
    bool odd = (quadrant & 1) != 0;
    *cosine = negate_if_real(odd ? s : c, ((quadrant + 1) & 2) != 0);
    return negate_if_real(odd ? c : s, ((quadrant & 2) != 0) != (bool)signbit(x));
}

real tan_real(real x) {
    int quadrant;
    real r = reduce_angle_real(x, &quadrant);
    return negate_if_real(tan_in_quadrant_real(r, quadrant), signbit(x));
}

real sinpi_real(real x) {
    int quadrant;
    real r = reduce_half_turns_real(x, &quadrant);
    real sine = sin_in_quadrant_real(r, quadrant);
    return negate_if_real(bits_of(sine) == SIGN_MASK ? 0.0f : sine, signbit(x));
}

real cospi_real(real x) {
    int quadrant;
    real r = reduce_half_turns_real(x, &quadrant);
    real cosine = sin_in_quadrant_real(r, quadrant + 1);
    return bits_of(cosine) == SIGN_MASK ? 0.0f : cosine;
}

real tanpi_real(real x) {
    int quadrant;
    real r = reduce_half_turns_real(x, &quadrant);
    if (magnitude_bits_real(r) != 0) return negate_if_real(tan_in_quadrant_real(r, quadrant), signbit(x));
    // Zeros and poles have the sign of sinpi(x) / cospi(x).
    real size = (quadrant & 1) == 0 ? 0.0f : INFINITY;
    return negate_if_real(size, ((quadrant & 2) != 0) != (bool)signbit(x));
}
