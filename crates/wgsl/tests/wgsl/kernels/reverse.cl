__kernel void reverse(__global const float *in, __global float *out, __local float *tile) {
    uint lid = get_local_id(0);
    tile[lid] = in[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);   // the tile is full
    out[get_global_id(0)] = tile[get_local_size(0) - 1 - lid];
}
