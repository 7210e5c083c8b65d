__kernel void pick(__global const ulong *n, __global const int *rows, __global int *out)
{
    ulong quotient = n[0] / n[1];
    out[0] = rows[quotient % 2 * 6];
    out[1] = rows[(uint)n[2] & 1];
    out[2] = (n[3] & 1) != 0;
}
