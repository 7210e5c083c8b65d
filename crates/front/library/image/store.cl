// Writing one pixel. A write outside the image is dropped.

#include "layout.h"

void image_store_channel(pixels_t image, int index, uint bits, uint value) {
    if (bits == 32) {
        image[FIRST_WORD + index] = value;
    } else if (bits == 16) {
        ((__global ushort *)image)[2 * FIRST_WORD + index] = value;
    } else {
        ((__global uchar *)image)[4 * FIRST_WORD + index] = value;
    }
}

void image_store_color(pixels_t image, int pixel, uint4 color) {
    if (pixel == OUTSIDE) return;
    uint4 stored = image_from_color(ORDER(image), color);
    uint bits = image_channel_bits(TYPE(image));
    int channels = image_channels(ORDER(image)), first = pixel * channels;
    if (bits == 8 && channels == 4) {
        image[FIRST_WORD + pixel] = as_uint(convert_uchar4(stored));
        return;
    }
    image_store_channel(image, first, bits, stored.x);
    if (channels > 1) image_store_channel(image, first + 1, bits, stored.y);
    if (channels > 2) {
        image_store_channel(image, first + 2, bits, stored.z);
        image_store_channel(image, first + 3, bits, stored.w);
    }
}

void image_store_u32(pixels_t image, int pixel, uint4 color) {
    image_store_color(image, pixel, min(color, UINT_MAX >> 32 - image_channel_bits(TYPE(image))));
}

void image_store_i32(pixels_t image, int pixel, int4 color) {
    int greatest = INT_MAX >> 32 - image_channel_bits(TYPE(image));
    image_store_color(image, pixel, as_uint4(clamp(color, ~greatest, greatest)));
}

void image_store_f32(pixels_t image, int pixel, float4 color) {
    uint type = TYPE(image);
    uint4 bits = as_uint4(color);
    if (type == CLK_HALF_FLOAT) {
        bits = convert_uint4(as_ushort4(convert_half4(color)));
    } else if (type <= CLK_UNORM_INT_101010) {
        int4 scale = as_int4(image_full_scale(type));
        int4 least = type < CLK_UNORM_INT8 ? ~scale : 0;
        bits = as_uint4(clamp(convert_int4_sat_rte(color * convert_float4(scale)), least, scale));
        if (type >= CLK_UNORM_SHORT_565) {
            bits <<= image_packing(type);
            bits.x |= bits.y | bits.z;
        }
    }
    image_store_color(image, pixel, bits);
}
