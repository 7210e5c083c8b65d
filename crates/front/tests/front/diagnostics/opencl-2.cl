// options: -cl-std=CL2.0
__global int counter; //~ unsupported: writable variable outside a function
int first(int *values) { return values[0]; }
void explicit(__generic int *values) {} //~ unsupported: generic address space

__kernel void generic_pointer(__global int *data) {
    first(data); //~ unsupported: generic address space
}

__kernel void enqueues(queue_t queue) {} //~ unsupported: `queue_t`
__kernel void in_place(__read_write image2d_t image) {} //~ unsupported: `__read_write` images
long double widest(void); //~ unsupported: `long double`
