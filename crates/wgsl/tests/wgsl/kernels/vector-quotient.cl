__kernel void halve(__global int2 *points, __global float2 *weights, int n)
{
    points[0] = (int2)(n) / 2 + points[1] % points[2];
    weights[0] /= weights[1];
}
