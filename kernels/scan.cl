#define GROUP 32

__kernel void scan(__global const int *numbers, __global int *totals)
{
    __local int rows[2][GROUP];
    int lid = get_local_id(0), now = 0;
    rows[now][lid] = numbers[get_global_id(0)];

    for (int reach = 1; reach < GROUP; reach *= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        int before = lid >= reach ? rows[now][lid - reach] : 0;
        rows[1 - now][lid] = rows[now][lid] + before;
        now = 1 - now;
    }
    totals[get_global_id(0)] = rows[now][lid];
}
