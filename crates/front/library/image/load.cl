// Reading one pixel. The border is a pixel whose stored channels are zero.

#include "layout.h"

uint image_load_channel(pixels_t image, int index, uint bits) {
    if (bits == 32) return image[FIRST_WORD + index];
    if (bits == 16) return ((__global ushort *)image)[2 * FIRST_WORD + index];
    return ((__global uchar *)image)[4 * FIRST_WORD + index];
}

// Signed channels come sign-extended.
uint4 image_load_stored(pixels_t image, int pixel) {
    uint4 stored = 0;
    if (pixel == OUTSIDE) return stored;
    uint type = TYPE(image), bits = image_channel_bits(type);
    int channels = image_channels(ORDER(image)), first = pixel * channels;
    if (bits == 8 && channels == 4) {
        stored = convert_uint4(as_uchar4(image[FIRST_WORD + pixel]));
    } else {
        stored.x = image_load_channel(image, first, bits);
        if (channels > 1) stored.y = image_load_channel(image, first + 1, bits);
        if (channels > 2) {
            stored.z = image_load_channel(image, first + 2, bits);
            stored.w = image_load_channel(image, first + 3, bits);
        }
    }
    bool is_signed = type < CLK_UNORM_INT8 || type == CLK_SIGNED_INT8 || type == CLK_SIGNED_INT16;
    return is_signed ? as_uint4(as_int4(stored << 32 - bits) >> (int)(32 - bits)) : stored;
}

// An order that ends in `x` differs from the one without only in its border, which has no alpha.
bool image_is_opaque(pixels_t image, int pixel) {
    return pixel != OUTSIDE || ORDER(image) < CLK_Rx;
}

int4 image_load_i32(pixels_t image, int pixel) {
    uint4 stored = image_load_stored(image, pixel);
    return as_int4(image_to_color(ORDER(image), stored, image_is_opaque(image, pixel)));
}

float4 image_load_f32(pixels_t image, int pixel) {
    uint type = TYPE(image);
    uint4 stored = image_load_stored(image, pixel);
    if (type == CLK_HALF_FLOAT) {
        stored = as_uint4(convert_float4(as_half4(convert_ushort4(stored))));
    } else if (type <= CLK_UNORM_INT_101010) {
        uint4 scale = image_full_scale(type);
        if (type >= CLK_UNORM_SHORT_565) stored = stored.xxxy >> image_packing(type) & scale;
        stored = as_uint4(max(convert_float4(as_int4(stored)) / convert_float4(scale), -1.0f));
    }
    uint one = image_is_opaque(image, pixel) ? as_uint(1.0f) : 0u;
    return as_float4(image_to_color(ORDER(image), stored, one));
}
