// Writing one pixel. A write outside the image is dropped.

#include "layout.h"

// A pixel's bytes, and anything after them.
uint4 image_pack(uint order, uint type, uint4 color) {
    uint4 words = image_from_color(order, color);
    uint bits = image_channel_bits(type);
    if (bits == 16) return words.xzxz & 0xffffu | words.ywyw << 16;
    if (bits == 32) return words;
    words &= 0xffu;
    return words.x | words.y << 8 | words.z << 16 | words.w << 24;
}

void image_store_color(pixels_t image, int pixel, uint4 color) {
    if (pixel == OUTSIDE) return;
    uint order = ORDER(image), type = TYPE(image);
    uint4 words = image_pack(order, type, color);
    int bytes = image_pixel_bytes(order, type);
    int first = FIRST_WORD + pixel * (bytes >> 2);
    if (bytes == 1) {
        ((__global uchar *)image)[4 * FIRST_WORD + pixel] = words.x;
    } else if (bytes == 2) {
        ((__global ushort *)image)[2 * FIRST_WORD + pixel] = words.x;
    } else {
        image[first] = words.x;
    }
    if (bytes > 4) image[first + 1] = words.y;
    if (bytes > 8) {
        image[first + 2] = words.z;
        image[first + 3] = words.w;
    }
}

void image_store_u32(pixels_t image, int pixel, uint4 color) {
    image_store_color(image, pixel, min(color, UINT_MAX >> 32 - image_channel_bits(TYPE(image))));
}

void image_store_i32(pixels_t image, int pixel, int4 color) {
    int greatest = INT_MAX >> 32 - image_channel_bits(TYPE(image));
    image_store_color(image, pixel, as_uint4(clamp(color, ~greatest, greatest)));
}

uint4 image_encode_f32(uint type, float4 color) {
    if (type == CLK_HALF_FLOAT) {
        return (uint4)(soft_nearest_f16(color.x), soft_nearest_f16(color.y),
                       soft_nearest_f16(color.z), soft_nearest_f16(color.w));
    }
    if (type > CLK_UNORM_INT_101010) return as_uint4(color);
    float4 scale = convert_float4(image_full_scale(type));
    float4 least = type < CLK_UNORM_INT8 ? -scale - 1.0f : 0.0f;
    // The sum rounds to a whole number in its last bits, which is far cheaper than a conversion.
    float4 rounded = clamp(color * scale, least, scale) + 0x1.8p23f;
    uint4 bits = select(as_uint4(rounded) - as_uint(0x1.8p23f), (uint4)0, isnan(color));
    if (type >= CLK_UNORM_SHORT_565) {
        bits <<= image_packing(type);
        bits.x |= bits.y | bits.z;
    }
    return bits;
}

void image_store_f32(pixels_t image, int pixel, float4 color) {
    image_store_color(image, pixel, image_encode_f32(TYPE(image), color));
}
