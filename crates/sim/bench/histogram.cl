__kernel void histogram(__global const uchar4 *data, uint n, __global uint *bins)
{
    __local uint mine[256];
    uint lid = get_local_id(0);
    mine[lid] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint i = get_global_id(0); i < n; i += get_global_size(0)) {
        uchar4 v = data[i];
        atomic_inc(&mine[v.x]); atomic_inc(&mine[v.y]); atomic_inc(&mine[v.z]); atomic_inc(&mine[v.w]);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_add(&bins[lid], mine[lid]);
}
