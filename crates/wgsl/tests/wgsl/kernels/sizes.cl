// Only the last line needs 64 bits.
__kernel void rows(__global const int *in, __global int *out, int width, uint count) {
    size_t x = get_global_id(0), y = get_global_id(1);
    if (x >= width) return;
    size_t at = y * width + x;
    for (size_t i = get_local_id(0); i < count; i += get_local_size(0)) out[at] += in[i];
    out[0] = (x - 1) >> 40;
}
