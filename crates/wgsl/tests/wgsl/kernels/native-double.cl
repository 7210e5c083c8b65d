#pragma OPENCL EXTENSION cl_khr_fp64 : enable
__kernel void scale(__global double *x, __global long *n, uint count) {
    size_t i = get_global_id(0);
    x[i] = x[i] / 3.0 + sqrt(x[i]);
    n[i] += count;
}
