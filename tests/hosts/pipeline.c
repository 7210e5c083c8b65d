/* A correct program: scales 256 numbers twice, changes one, and sums them in groups of 64. */
#include "host.h"

static const char *source =
    "#include \"scale.h\"\n"
    "__kernel void scale(__global float *x, float by) { x[get_global_id(0)] *= by * EXTRA; }\n"
    "__kernel void sum(__global const float *x, __global COUNT *sums, __local float *tile)\n"
    "{\n"
    "    tile[get_local_id(0)] = x[get_global_id(0)];\n"
    "    barrier(CLK_LOCAL_MEM_FENCE);\n"
    "    float total = 0;\n"
    "    for (uint i = 0; i < get_local_size(0); i++) total += tile[i];\n"
    "    if (get_local_id(0) == 0) sums[get_group_id(0)] = total;\n"
    "}\n";

int main(void)
{
    float x[256], by = 2, first = 1000;
    cl_uint sums[4];
    for (int i = 0; i < 256; i++)
        x[i] = i;
    start();
    cl_program program = build(source, "-I headers -D COUNT=uint");
    cl_kernel scale = clCreateKernel(program, "scale", NULL);
    cl_kernel sum = clCreateKernel(program, "sum", NULL);
    cl_mem numbers = buffer(sizeof x, x), totals = buffer(sizeof sums, NULL);

    SET(scale, 0, numbers);
    SET(scale, 1, by);
    launch(scale, 256, 64);
    launch(scale, 256, 64);
    clEnqueueWriteBuffer(queue, numbers, CL_TRUE, 0, sizeof first, &first, 0, NULL, NULL);
    SET(sum, 0, numbers);
    SET(sum, 1, totals);
    clSetKernelArg(sum, 2, 64 * sizeof(float), NULL);
    launch(sum, 256, 64);
    read_back(totals, sizeof sums, sums);

    printf("%u %u %u %u\n", sums[0], sums[1], sums[2], sums[3]);
    fputs("the program's own remark\n", stderr);
    return 7;
}
