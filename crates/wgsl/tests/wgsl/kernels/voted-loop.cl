__kernel void rotate_rounds(__global int *data, __global const int *rounds)
{
    __local int ring[8];
    __local int count;
    int lid = get_local_id(0);
    if (lid == 0)
        count = rounds[get_group_id(0)];
    ring[lid] = data[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int r = 0; r < count; r++) {
        int next = ring[(lid + 1) % 8] + r + (ring[lid] & 1);
        barrier(CLK_LOCAL_MEM_FENCE);
        ring[lid] = next;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    data[get_global_id(0)] = ring[lid];
}
