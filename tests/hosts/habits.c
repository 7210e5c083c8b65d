/* A correct program with the habits of real libraries, each of which lets drivers differ. */
#include "host.h"

static const char *source =
    "__kernel void wave(__global uchar *bytes)\n"
    "{\n"
    "    *(__global float *)(bytes + 4 * get_global_id(0)) = sin(1.7f * get_global_id(0)) + 2;\n"
    "}\n"
    "__kernel void gather(__global int *count, __global int *list)\n"
    "{\n"
    "    int slot = atomic_inc(count);\n"
    "    list[slot] = get_global_id(0);\n"
    "}\n"
    "__kernel void last(__global int *list, __global int *lasts)\n"
    "{\n"
    "    list[get_global_id(0)] = 3 * get_global_id(0);\n"
    "    barrier(CLK_LOCAL_MEM_FENCE);\n"
    "    if (get_local_id(0) == 0) lasts[get_group_id(0)] = list[get_global_id(0) + 63];\n"
    "}\n";

int main(void)
{
    static cl_int zeros[4096];
    const char *names[] = {"wave", "gather", "last"};
    start();
    cl_program program = build(source, "");
    for (int i = 0; i < 3; i++) {
        cl_kernel kernel = clCreateKernel(program, names[i], NULL);
        for (int argument = 0; argument < (i ? 2 : 1); argument++) {
            cl_mem memory = buffer(sizeof zeros, zeros);
            SET(kernel, argument, memory);
        }
        launch(kernel, 4096, 64);
    }
    return clFinish(queue);
}
