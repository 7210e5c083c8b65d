__kernel void mirror(__global const uchar *image,
                     __global uchar *mirrored,
                     __local uchar *copy)
{
    int lid = get_local_id(0), size = get_local_size(0);
    int row = get_global_id(1) * get_global_size(0);
    copy[lid] = image[row + get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);

    int opposite = get_num_groups(0) - 1 - get_group_id(0);
    mirrored[row + opposite * size + lid] = copy[size - 1 - lid];
}
