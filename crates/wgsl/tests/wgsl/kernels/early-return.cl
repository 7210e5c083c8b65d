__kernel void neighbours(__global const int *in, __global int *out, int n)
{
    __local int t[8];
    int i = get_global_id(0), lid = get_local_id(0);
    if (i >= n) return;
    t[lid] = in[i];
    barrier(CLK_LOCAL_MEM_FENCE);
    out[i] = t[lid] + t[0];
}
