// Shorter forms for a device whose exp2 is within 2 ULP for every argument, and whose mad is fused.

#include "generated/constants_f32.h"

float hardware_exp2_f32(float x) {
    return native_exp2(x);
}

// exp(x) = 2^power exp(lost), where what rounding the power lost is so small that exp is linear.
float hardware_exp_f32(float x) {
    float power = __opaque(x * LOG2E);
    float lost = mad(power, -LN2_LOW, __opaque(mad(power, -LN2_HIGH, x)));
    float rough = native_exp2(power);
    return fabs(power) < 128.0f ? mad(rough, lost, rough) : rough;
}

float2 hardware_exact_product_f32(float a, float b) {
    float product = __opaque(a * b);
    return (float2)(product, __opaque(mad(a, b, -product)));
}
