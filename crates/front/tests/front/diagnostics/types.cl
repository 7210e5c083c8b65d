struct bits { int flag : 1; }; //~ type: no bit-fields
struct list { struct list rest; }; //~ type: is not defined here
typedef int (*callback)(int); //~ type: no function pointers
int sum(int count, ...); //~ type: variable arguments
_Static_assert(sizeof(float3) == 12, "packed"); //~ type: fails: packed
__attribute__((overloadable)) int pick(int a, float b) { return a; }
__attribute__((overloadable)) int pick(float a, int b) { return b; }

__kernel int gives(void) { return 1; } //~ type: must return `void`
__kernel void flag(bool on) {} //~ type: pass an `int`
__kernel void length_of(size_t n) {} //~ type: pass a `uint`
__kernel void rows(__global float *__global *m) {} //~ type: pointer to pointers
__kernel __attribute__((reqd_work_group_size(64))) void sized(void) {} //~ type: three positive

void scalars(__global const float *in, int n, float x) {
    float vla[n]; //~ type: length must be a constant
    int pair[2] = {1, 2, 3}; //~ warning type: no room
    int far[2] = {[2] = 1}; //~ type: outside the array
    in[0] = 1; //~ type: something `const`
    pair = 0; //~ type: cannot assign to an array
    n + 1 = 2; //~ type: not a variable
    n = x % 2; //~ type: `fmod(a, b)`
    n = in[x]; //~ type: an index must be an integer
    n = n[0]; //~ type: cannot be indexed
    x = in; //~ type: read what it points to
    n = in; //~ warning type: without a cast
    __global float *out = in; //~ warning type: drops `const`
    int *p = &x; //~ warning type: points to another type
    p = &(n + 1); //~ type: has no address
    n = n / 0; //~ warning type: divided by zero
    n = pick(1, 1); //~ type: more than one `pick`
    n = pick(p); //~ type: no `pick` takes `(int *)`
    scalars(in); //~ type: takes 3 arguments, not 1
    switch (x) { default: break; } //~ type: takes an integer
    switch (n) { case 1: case 1: break; } //~ type: already handled
    switch (n) { case n: break; } //~ type: must be an integer constant
    break; //~ syntax: outside any loop
    return 1; //~ type: cannot return a value
}

float4 vectors(float4 v, int4 i, float2 w, uchar4 c) {
    v = i; //~ type: `convert_float4`
    v = (float4)i; //~ type: cannot be cast
    v = v + i; //~ type: do not mix
    v = v * 0.5; //~ type: make it a `float`
    c = c + 1; //~ type: make it a `uchar`
    w = v; //~ type: pick the lanes
    v = (float4)(w, 1); //~ type: has 4 lanes, but this gives 3
    v.x = w.z; //~ type: only 2 lanes
    v.xx = w; //~ type: one lane twice
    v = v.xyzwx; //~ type: not 5
    v.x = v.q; //~ type: lanes are named
    float *lane = &v.y; //~ type: no address
    if (v > 0) v = 0; //~ type: `any(…)` or `all(…)`
    v = c ? v : -v; //~ type: number and size
    return; //~ type: must return `float4`
}
