__kernel void mirror(__global const uchar *image,
                     __global uchar *mirrored,
                     __local uchar *copy)
{
    int lid = get_local_id(0);
    copy[lid] = image[lid];
    barrier(CLK_LOCAL_MEM_FENCE);
    mirrored[get_global_id(0)] = copy[get_local_size(0) - 1 - lid];
}
