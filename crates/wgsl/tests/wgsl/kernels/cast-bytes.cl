__kernel void cast_bytes(__global const uchar *src, int step, int offset, __global uchar *dst,
                         __global const float *gains, __global uchar *pixels)
{
    int x = get_global_id(0), y = get_global_id(1), first = 4 * x;
    __global const float4 *row = (__global const float4 *)(src + y * step + offset);
    float4 scaled = row[x] * vload4(0, gains + first);
    *(__global float4 *)(dst + y * step + 16 * x) = scaled;
    vstore4(convert_uchar4(scaled), x, pixels);
}
