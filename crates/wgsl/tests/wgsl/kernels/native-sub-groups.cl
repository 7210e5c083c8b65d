__attribute__((reqd_work_group_size(64, 1, 1)))
__kernel void shares(__global float *x, __global int *rank) {
    size_t i = get_global_id(0);
    float total = sub_group_reduce_add(x[i]);
    rank[i] = sub_group_scan_exclusive_add(x[i] > 0);
    x[i] = sub_group_shuffle_xor(x[i], 1) / total;
}
