__kernel void sum(__global const int *numbers,
                  __global int *sums,
                  __local int *partial)
{
    int lid = get_local_id(0);
    partial[lid] = numbers[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);

    for (int reach = get_local_size(0) / 2; reach > 0; reach /= 2) {
        if (lid < reach)
            partial[lid] += partial[lid + reach];
    }
    if (lid == 0)
        sums[get_group_id(0)] = partial[0];
}
