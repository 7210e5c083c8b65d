__kernel void pick(__global const ulong *n, __global const int *rows, __global int *out)
{
    ulong quotient = n[0] / n[1];
    out[0] = rows[quotient % 2 * 6];
    out[1] = rows[(uint)n[2] & 1];
    out[2] = (n[3] & 1) != 0;
    out[3] = (long)(n[4] << 63) >> 63 == n[5];
    out[4] = (long)rows[0] << 31 == n[6];
    out[5] = (ushort)(rows[1] << 8 | (ushort)rows[1] >> 8);
    out[6] = (rows[2] > 0) - (rows[2] < 0);
    out[7] = max(n[7], n[8]) - n[7] == 1;
    out[8] = (long)(n[9] << 3) < 100;
    out[9] = (ulong)as_float(rows[3]);
}
