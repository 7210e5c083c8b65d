// What an image's channel order and channel type say about its bytes.

#include "layout.h"

// A packed pixel counts as one channel.
uint image_channel_bits(uint type) {
    switch (type) {
    case CLK_SNORM_INT8: case CLK_UNORM_INT8: case CLK_SIGNED_INT8: case CLK_UNSIGNED_INT8:
        return 8;
    case CLK_UNORM_INT_101010: case CLK_SIGNED_INT32: case CLK_UNSIGNED_INT32: case CLK_FLOAT:
        return 32;
    default:
        return 16;
    }
}

int image_pixel_bytes(uint order, uint type) {
    int bytes = image_channel_bits(type) >> 3;
    if (order >= CLK_RGBA && order <= CLK_ARGB) return 4 * bytes;
    return order == CLK_RG || order == CLK_RA || order == CLK_RGx ? 2 * bytes : bytes;
}

// The lowest bits of red, green and blue in a packed pixel, and the bit above red.
uint4 image_packing(uint type) {
    if (type == CLK_UNORM_SHORT_565) return (uint4)(11, 5, 0, 16);
    return type == CLK_UNORM_SHORT_555 ? (uint4)(10, 5, 0, 15) : (uint4)(20, 10, 0, 30);
}

// The stored value that means 1.0, in each channel of a normalised type.
uint4 image_full_scale(uint type) {
    uint magnitude_bits = image_channel_bits(type) - (type < CLK_UNORM_INT8);
    if (type < CLK_UNORM_SHORT_565) return (1u << magnitude_bits) - 1;
    uint4 packing = image_packing(type);
    return ((uint4)1 << packing.wxyw - packing.xyzx) - 1;
}

// From channels as they are stored to red, green, blue and alpha. Those not stored are zero.
uint4 image_to_color(uint order, uint4 stored, uint one) {
    switch (order) {
    case CLK_RGBA: return stored;
    case CLK_BGRA: return stored.zyxw;
    case CLK_ARGB: return stored.yzwx;
    case CLK_A: return stored.wwwx;
    case CLK_RA: return stored.xwwy;
    case CLK_INTENSITY: return stored.xxxx;
    case CLK_LUMINANCE: return (uint4)(stored.xxx, one);
    default: return (uint4)(stored.xyz, one);
    }
}

uint4 image_from_color(uint order, uint4 color) {
    switch (order) {
    case CLK_BGRA: return color.zyxw;
    case CLK_ARGB: case CLK_A: return color.wxyz;
    case CLK_RA: return color.xwyz;
    default: return color;
    }
}
