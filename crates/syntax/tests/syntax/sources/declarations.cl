struct point { float x, y; } //~ syntax: expected `;` after this
kernel void typo(gloabl float *in, //~ undeclared: did you mean `global`?
                 global float *out //~ syntax: expected `,`
                 int n) {}
__global__ void cuda(float *p) { //~ syntax: CUDA
    __shared__ float tile[4]; //~ syntax: CUDA
}
void named(void) {
    int local = 1; //~ syntax: `local` is a keyword
    local += local * 2;
    __global __local char *p; //~ address-space: where it is kept
    short float odd; //~ syntax: do not make a type
    const n = 4; //~ type: `int` is assumed
}
template <typename T> T twice(T x) { return x + x; } //~ syntax: C++
void reference(float &x) { x = 1; } //~ syntax: no references
kernel void piped(read_only pipe int in) {} //~ unsupported: pipes
void assembled(void) { asm("nop"); } //~ unsupported: assembly
int (^block)(int) = ^(int x) { return x; }; //~ unsupported: blocks
void parted(void); //~ syntax: parts the function from its body
{ return; }
