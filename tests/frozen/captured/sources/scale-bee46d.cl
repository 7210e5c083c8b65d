#include "scale.h"
__kernel void scale(__global float *x, float by) { x[get_global_id(0)] *= by * EXTRA; }
__kernel void sum(__global const float *x, __global COUNT *sums, __local float *tile)
{
    tile[get_local_id(0)] = x[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    float total = 0;
    for (uint i = 0; i < get_local_size(0); i++) total += tile[i];
    if (get_local_id(0) == 0) sums[get_group_id(0)] = total;
}
