// From coordinates to pixels. A sampler applies to the first `axes` axes; the next one counts the
// layers of an array, and is always clamped.

#include "layout.h"

#define ADDRESSING(mode) (mode & 0xeu)

int3 image_size(pixels_t image) {
    return as_int3((uint3)(image[0], image[1], image[2]));
}

int image_locate(int3 size, uint mode, int3 at, int axes) {
    int3 edge = clamp(at, (int3)0, size - 1);
    if (ADDRESSING(mode) == CLK_ADDRESS_REPEAT) {
        at = select(select(at, at + size, at < 0), at - size, at >= size);
    } else if (ADDRESSING(mode) > CLK_ADDRESS_NONE && ADDRESSING(mode) != CLK_ADDRESS_CLAMP) {
        return image_index(size, edge);
    }
    at = select(edge, at, (int3)(0, 1, 2) < axes);
    int index = image_index(size, at);
    return any(as_uint3(at) >= as_uint3(size)) ? OUTSIDE : index;
}

int image_index(int3 size, int3 at) {
    return (int)(((uint)at.z * size.y + at.y) * size.x + at.x);
}

// In pixels, with their centres at the halves.
float3 image_position(int3 pixels, uint mode, float3 at, int axes) {
    float3 size = convert_float3(pixels);
    float3 position = at;
    if (ADDRESSING(mode) == CLK_ADDRESS_REPEAT) position = at - floor(at);
    if (ADDRESSING(mode) == CLK_ADDRESS_MIRRORED_REPEAT) {
        position = fabs(at - 2.0f * rint(0.5f * at));
    }
    if (mode & CLK_NORMALIZED_COORDS_TRUE) position *= size;
    float3 layer = clamp(rint(at), (float3)0.0f, size - 1.0f) + 0.5f;
    return select(layer, clamp(position, (float3)-1.0f, size + 1.0f), (int3)(0, 1, 2) < axes);
}

int image_nearest(int3 size, uint mode, float3 at, int axes) {
    return image_locate(size, mode, convert_int3_rtn(image_position(size, mode, at, axes)), axes);
}

float4 image_sample(pixels_t image, uint mode, float3 at, int axes) {
    int3 size = image_size(image);
    if (!(mode & CLK_FILTER_LINEAR)) {
        return image_load_f32(image, image_nearest(size, mode, at, axes));
    }
    float3 position = image_position(size, mode, at, axes) - 0.5f;
    float3 fraction = position - floor(position);
    float4 color = 0.0f;
    for (int corner = 0; corner < 1 << axes; corner++) {
        int3 side = (int3)(corner, corner >> 1, corner >> 2) & 1;
        float3 weight = select(1.0f - fraction, fraction, side == 1);
        int pixel = image_locate(size, mode, convert_int3_rtn(position) + side, axes);
        color += weight.x * weight.y * weight.z * image_load_f32(image, pixel);
    }
    return color;
}
