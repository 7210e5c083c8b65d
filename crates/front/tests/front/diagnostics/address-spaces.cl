int counter; //~ address-space: keep it in a buffer that the host passes
const int limit = 4; //~ warning address-space: `__constant const int limit`
__local int shared[4]; //~ address-space: declare it in the kernel
__constant int unset; //~ type: needs an initial value
__constant int table[2] = {1, 2};
struct tagged { __global int value; }; //~ address-space: a member cannot be `__global`

int sum(const int *values) { return values[0]; }
void keeps(__local int value) {} //~ address-space: `__local int *value`

void helper(void) {
    __local int tile[4]; //~ address-space: can only be declared in a kernel
    static int calls; //~ address-space: that is `static`
}

__kernel void no_space(float *data) {} //~ address-space: write `__global float *data`

__kernel void spaces(__global int *data, __local int *scratch, int n) {
    __local int *rows[8];
    rows[0] = data; //~ address-space: declare it as `__global int *__local rows[8]`
    int *plain = data; //~ address-space: declare it as `__global int *plain`
    __global int *__local kept[8];
    kept[0] = data;
    sum(data); //~ address-space: `__global const int *values`
    scratch = (__local int *)data; //~ address-space: keep the address space: `(__global int *)`
    scratch = n ? scratch : data; //~ address-space: different address spaces
    n = scratch == data; //~ address-space: different address spaces
    table[0] = 1; //~ address-space: cannot assign to `__constant` memory
    __global int own; //~ address-space: cannot be kept in `__global`
    __local int start = 0; //~ address-space: let one work-item assign it
    extern __local int sized[]; //~ address-space: `__local` pointer parameter
    if (n) {
        __local int inner; //~ address-space: outermost block
    }
    scratch = 0;
    scratch = NULL;
}
