/* A program that asks for its kernels' sub-groups, and sizes its launch by the answers. */
#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include "host.h"

static const char *source =
    "kernel void usual(global int *out) { out[get_sub_group_id()] = sub_group_reduce_add(1); }\n"
    "__attribute__((intel_reqd_sub_group_size(8))) kernel void narrow(global int *out) {\n"
    "    int count = sub_group_reduce_add(1);\n"
    "    if (sub_group_elect()) out[get_sub_group_id()] = count;\n"
    "}\n";

static size_t ask(cl_kernel kernel, cl_kernel_sub_group_info name, size_t input)
{
    size_t answer = 0;
    clGetKernelSubGroupInfo(kernel, device, name, sizeof input, &input, sizeof answer, &answer, NULL);
    return answer;
}

int main(void)
{
    start();
    cl_program program = build(source, "");
    cl_mem out = buffer(3 * sizeof(int), NULL);
    const char *names[] = { "usual", "narrow" };
    for (int i = 0; i < 2; i++) {
        cl_kernel kernel = clCreateKernel(program, names[i], NULL);
        size_t items = ask(kernel, CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT, 3) - 1;
        int counts[3];
        SET(kernel, 0, out);
        launch(kernel, items, items);
        read_back(out, sizeof counts, counts);
        printf("%zu of %zu: %d %d %d\n", ask(kernel, CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE, items),
               ask(kernel, CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE, items), counts[0], counts[1], counts[2]);
    }
    return 0;
}
