__global int counter; //~ address-space: -cl-std=CL3.0
int first(int *values) { return values[0]; }
void spelt(__generic int *values) {} //~ unsupported: -cl-std=CL3.0
__kernel void in_place(__read_write image2d_t image) {} //~ unsupported: -cl-std=CL3.0

__kernel void pointers(__global int *data) {
    first(data); //~ address-space: -cl-std=CL3.0
    first((int *)data); //~ address-space: -cl-std=CL3.0
}
