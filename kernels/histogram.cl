// One work-item for each bin.
__kernel __attribute__((reqd_work_group_size(256, 1, 1)))
void histogram(__global const uchar *image, int pixels,
               __global uint *bins)
{
    __local uint counts[256];
    int lid = get_local_id(0);
    counts[lid] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    for (int i = get_global_id(0); i < pixels; i += get_global_size(0))
        atomic_inc(&counts[image[i]]);
    barrier(CLK_LOCAL_MEM_FENCE);

    atomic_add(&bins[lid], counts[lid]);
}
