__kernel void non_finite(__global float *x)
{
    float a = x[0], b = x[1];
    x[2] = a - a;
    x[3] = b * 0.0f;
    x[4] = a * 2.0f - b;
    x[5] = a < b ? a : b;
}
