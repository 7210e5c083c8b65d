// Reading one pixel. The border is a pixel whose stored channels are zero.

#include "layout.h"

// A pixel's bytes, and zeros after them. For the border it reads the header, since a branch would make
// each load wait for the last.
uint4 image_load_words(pixels_t image, int pixel) {
    uint4 words = 0;
    int bytes = image_pixel_bytes(ORDER(image), TYPE(image));
    int first = FIRST_WORD + pixel * (bytes >> 2);
    if (bytes == 1) {
        words.x = ((__global uchar *)image)[4 * FIRST_WORD + pixel];
    } else if (bytes == 2) {
        words.x = ((__global ushort *)image)[2 * FIRST_WORD + pixel];
    } else {
        words.x = image[first];
    }
    if (bytes > 4) words.y = image[first + 1];
    if (bytes > 8) {
        words.z = image[first + 2];
        words.w = image[first + 3];
    }
    return pixel == OUTSIDE ? (uint4)0 : words;
}

// One channel in each lane. Signed ones come sign-extended.
uint4 image_unpack(uint type, uint4 words) {
    uint spare = 32 - image_channel_bits(type);
    if (spare == 16) words = words.xxyy << (uint4)(16, 0, 16, 0);
    if (spare == 24) words = words.xxxx << (uint4)(24, 16, 8, 0);
    bool is_signed = type < CLK_UNORM_INT8 || type == CLK_SIGNED_INT8 || type == CLK_SIGNED_INT16;
    return is_signed ? as_uint4(as_int4(words) >> (int)spare) : words >> spare;
}

// An order that ends in `x` differs from the one without only in its border, which has no alpha.
bool image_is_opaque(uint order, int pixel) {
    return pixel != OUTSIDE || order < CLK_Rx;
}

int4 image_load_i32(pixels_t image, int pixel) {
    uint4 stored = image_unpack(TYPE(image), image_load_words(image, pixel));
    return as_int4(image_to_color(ORDER(image), stored, image_is_opaque(ORDER(image), pixel)));
}

float4 image_decode_f32(uint order, uint type, int pixel, uint4 words) {
    uint4 stored = image_unpack(type, words);
    if (type == CLK_HALF_FLOAT) {
        stored = as_uint4((float4)(soft_f16_to_f32(stored.x), soft_f16_to_f32(stored.y),
                                   soft_f16_to_f32(stored.z), soft_f16_to_f32(stored.w)));
    } else if (type <= CLK_UNORM_INT_101010) {
        uint4 scale = image_full_scale(type);
        if (type >= CLK_UNORM_SHORT_565) stored = words.xxxy >> image_packing(type) & scale;
        float4 color = convert_float4(as_int4(stored)) / convert_float4(scale);
        if (type < CLK_UNORM_INT8) color = max(color, -1.0f);
        stored = as_uint4(color);
    }
    uint one = image_is_opaque(order, pixel) ? as_uint(1.0f) : 0u;
    return as_float4(image_to_color(order, stored, one));
}

float4 image_load_f32(pixels_t image, int pixel) {
    return image_decode_f32(ORDER(image), TYPE(image), pixel, image_load_words(image, pixel));
}
