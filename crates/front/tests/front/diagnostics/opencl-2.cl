// options: -cl-std=CL2.0
__global int counter = 1;
int counter;
int counter = 2; //~ type: defined twice
int copy = counter; //~ type: must be a constant
__local int shared; //~ address-space: belongs inside a kernel
__constant int table[] = { 1, 2 };
int first(int *values) { return values[0]; }
int global_first(__global int *values) { return values[0]; }

__kernel void pointers(__global int *data, __local int *tile, int *unplaced) { //~ address-space: must say where it points
    int *any = data, sized[counter]; //~ type: length must be a constant
    first(table); //~ address-space: all memory but `__constant`
    global_first(any); //~ address-space: cast it
    global_first((__global int *)any);
    any = *data ? data : tile; //~ address-space: cast one of them
    any = (int *)table; //~ address-space: a cast cannot
    to_local(table); //~ type: no `to_local` takes
    __generic int nowhere; //~ address-space: cannot be `__generic`
    __global int passing; //~ address-space: only one that is `static`
}

__kernel void sampled(__read_write image2d_t image, sampler_t sampler) {
    read_imagef(image, sampler, (int2)0); //~ type: with no sampler
}
__kernel void enqueues(queue_t queue) {} //~ unsupported: `queue_t`
long double widest(void); //~ unsupported: `long double`
