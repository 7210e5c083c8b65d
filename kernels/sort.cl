// Sorts each group's keys. The group size is a power of two.
__kernel void sort(__global int *keys, __local int *held)
{
    uint lid = get_local_id(0);
    held[lid] = keys[get_global_id(0)];

    for (uint run = 2; run <= get_local_size(0); run *= 2) {
        for (uint gap = run / 2; gap > 0; gap /= 2) {
            barrier(CLK_LOCAL_MEM_FENCE);
            uint partner = lid ^ gap;
            if (partner > lid) {
                int low = min(held[lid], held[partner]);
                int high = max(held[lid], held[partner]);
                bool rising = (lid & run) == 0;
                held[lid] = rising ? low : high;
                held[partner] = rising ? high : low;
            }
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    keys[get_global_id(0)] = held[lid];
}
