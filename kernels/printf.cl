__kernel void show(void)
{
    __local int squares[4];
    int lid = get_local_id(0), n = get_global_id(0);
    squares[lid] = n * n;
    barrier(CLK_LOCAL_MEM_FENCE);

    if (lid == 0)
        printf("group %d holds %v4hld\n", n / 4, vload4(0, squares));
}
