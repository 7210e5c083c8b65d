bool is_prime(int n)
{
    for (int d = 2; d * d <= n; d++)
        if (n % d == 0) return false;
    return n >= 2;
}

__kernel void keep_primes(__global int *count,
                          __global int *primes,
                          __local int *found)
{
    __local int kept, start;
    int lid = get_local_id(0), n = get_global_id(0);
    if (lid == 0) kept = 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    if (is_prime(n)) found[atomic_inc(&kept)] = n;
    barrier(CLK_LOCAL_MEM_FENCE);

    if (lid == 0) start = atomic_add(count, kept);
    barrier(CLK_LOCAL_MEM_FENCE);

    if (lid < kept) primes[start + lid] = found[lid];
}
