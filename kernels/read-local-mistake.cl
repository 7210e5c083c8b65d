__kernel void squares(__global const uint *numbers, __local uint *results)
{
    uint n = numbers[get_global_id(0)];
    results[get_local_id(0)] = n * n;
}
