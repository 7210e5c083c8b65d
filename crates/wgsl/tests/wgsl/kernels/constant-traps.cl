// WGSL refuses each of these even where it never runs.
__kernel void traps(__global float *out, __global int *n) {
    const int zero = 0;
    const float huge = 3e38f;
    int four[4] = { 1, 2, 3, 4 };
    if (n[0] == 12345) n[1] = n[2] / zero + four[4] + (n[3] << 32) + clamp(n[4], 5, 2);
    out[0] = huge * 10.0f;
    out[1] = FLT_MAX;
    out[2] = out[3] != out[3];
}
