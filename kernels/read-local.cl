__kernel void squares(__global const uint *numbers,
                      __local uint *scratch,
                      __global uint *results)
{
    uint lid = get_local_id(0), last = get_local_size(0) - 1;
    uint n = numbers[get_global_id(0)];
    scratch[lid] = n * n;
    barrier(CLK_LOCAL_MEM_FENCE);
    results[get_global_id(0)] = scratch[last - lid];
}
