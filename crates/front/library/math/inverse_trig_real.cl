// Inverse sine, cosine and tangent. Each is found as a pair (quarters, rest), which stands for that
// many quarter turns plus a rest in radians, and then put in the unit that was asked for.

#include "generated/constants_real.h"

real in_radians_real(real2 angle) {
    return mad(angle.x, HALF_PI_HIGH, __opaque(mad(angle.x, HALF_PI_LOW, angle.y)));
}

real in_half_turns_real(real2 angle) {
    return mad(angle.y, INVERSE_PI, angle.x * 0.5f);
}

// Of |x|. From 9/16 on, asin(x) = pi / 2 - 2 asin(sqrt((1 - x) / 2)).
real2 asin_angle_real(real x) {
    if (magnitude_bits_real(x) > bits_of((real)1.0f)) return (real2)(0.0f, NAN);
    bool steep = fabs(x) > 0.5625f;
    real square = steep ? mad(fabs(x), (real)-0.5f, (real)0.5f) : x * x;
    real sine = steep ? sqrt(square) : fabs(x);
    real rest = mad(sine * square, asin_polynomial_real(square), sine);
    return steep ? (real2)(1.0f, -2.0f * rest) : (real2)(0.0f, rest);
}

real2 acos_angle_real(real x) {
    real2 angle = asin_angle_real(x);
    return signbit(x) ? (real2)(1.0f + angle.x, angle.y) : (real2)(1.0f - angle.x, -angle.y);
}

// For a slope from zero to one, or its inverse if steep.
real2 slope_angle_real(real slope, bool steep) {
    real square = slope * slope;
    real rest = mad(slope * square, atan_polynomial_real(square), slope);
    return steep ? (real2)(1.0f, -rest) : (real2)(0.0f, rest);
}

// Of |x|.
real2 atan_angle_real(real x) {
    bool steep = !is_within_real(x, 1.0f);
    return slope_angle_real(steep ? 1.0f / fabs(x) : fabs(x), steep);
}

// Of |y| and x.
real2 atan2_angle_real(real y, real x) {
    word rise = magnitude_bits_real(y), run = magnitude_bits_real(x);
    real lesser = real_from_bits(min(rise, run)), greater = real_from_bits(max(rise, run));
    if (isnan(greater)) return (real2)(0.0f, NAN);
    // A device may divide by way of the inverse, which must not underflow or overflow.
    real factor = is_within_real(greater, 0x1p32f) ? 0x1p32f : 0x1p-32f;
    real slope = lesser == 0.0f ? 0.0f : __opaque(lesser * factor) / __opaque(greater * factor);
    bool diagonal = rise == run && rise != 0;
    real2 angle = diagonal ? (real2)(0.5f, 0.0f) : slope_angle_real(slope, rise > run);
    return signbit(x) ? (real2)(2.0f - angle.x, -angle.y) : angle;
}

real asin_real(real x) {
    return copysign_real(in_radians_real(asin_angle_real(x)), x);
}

real asinpi_real(real x) {
    return copysign_real(in_half_turns_real(asin_angle_real(x)), x);
}

real acos_real(real x) {
    return fabs(in_radians_real(acos_angle_real(x)));
}

real acospi_real(real x) {
    return fabs(in_half_turns_real(acos_angle_real(x)));
}

real atan_real(real x) {
    return copysign_real(in_radians_real(atan_angle_real(x)), x);
}

real atanpi_real(real x) {
    return copysign_real(in_half_turns_real(atan_angle_real(x)), x);
}

real atan2_real(real y, real x) {
    return copysign_real(in_radians_real(atan2_angle_real(y, x)), y);
}

real atan2pi_real(real y, real x) {
    return copysign_real(in_half_turns_real(atan2_angle_real(y, x)), y);
}
