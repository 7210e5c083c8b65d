__constant sampler_t smooth =
    CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;

__kernel void swirl(__read_only image2d_t image,
                    __global uchar *swirled, float twist)
{
    int x = get_global_id(0), y = get_global_id(1);
    float2 size = (float2)(get_global_size(0), get_global_size(1));
    float2 p = ((float2)(x, y) + 0.5f) / size - 0.5f;

    float near = max(0.0f, 1.0f - 2.0f * length(p));
    float c, s = sincos(twist * near * near, &c);
    float2 from = (float2)(c * p.x - s * p.y, s * p.x + c * p.y) + 0.5f;
    float grey = read_imagef(image, smooth, from).x;
    swirled[y * get_global_size(0) + x] = convert_uchar_sat_rte(grey * 255.0f);
}
