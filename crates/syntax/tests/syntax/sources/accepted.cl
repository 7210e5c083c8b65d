#pragma OPENCL EXTENSION cl_khr_fp64 : enable
typedef struct __attribute__((packed)) node { char tag; union { int i; float f; }; } node_t;
typedef float real4 __attribute__((ext_vector_type(4)));
typedef unsigned int uint;
enum mode { OFF, ON = 2, };
_Static_assert(sizeof(node_t) == 5, "packed" " tightly");
__constant long unsigned int table[][2] = { [0 ... 1] = { 1, 2 }, [2][1] = 3, };
static inline int (*rows(int n, int a[static 4], float (*)[3]))[2];

__kernel __attribute__((reqd_work_group_size(8, 1, 1), vec_type_hint(float4)))
void all(global node_t *restrict const nodes, __global char *__local *kept, read_only image2d_t image)
{
    typeof(nodes->i) copy = ({ int node_t = 1; node_t * 2; }) ?: sizeof (node_t){ .tag = true };
    real4 v = (real4)(1, 2, 3, 4).wzyx;
    __attribute__((opencl_unroll_hint(2))) for (;;) break;
    __attribute__((unused)) int spare;
    #pragma unroll 4
    do copy--; while (copy > vec_step(v));
    switch (copy) case 1 ... 3: default: __attribute__((fallthrough));
    if (copy) again: goto again; else if (!copy) ; else return;
last:
}
