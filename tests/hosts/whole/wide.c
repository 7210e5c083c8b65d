/* Finds a maximum with 64-bit atomics if the device names them, which its macro must agree with. */
#include "util.h"
#include <string.h>

static const char *SOURCE =
    "#ifdef cl_khr_int64_extended_atomics\n"
    "#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable\n"
    "kernel void has_macro(void) {}\n"
    "kernel void most(global ulong *out) { atom_max(out, get_global_id(0) << 40); }\n"
    "#else\n"
    "kernel void most(global ulong *out) { if (get_global_id(0) == 63) *out = 63UL << 40; }\n"
    "#endif\n";

int main(void)
{
    char extensions[4096], kernels[64];
    cl_ulong out = 0;
    size_t global = 64, local = 8;
    cl_device_id device = any_device();
    CHECK(clGetDeviceInfo(device, CL_DEVICE_EXTENSIONS, sizeof extensions, extensions, NULL));
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    cl_program program = clCreateProgramWithSource(context, 1, &SOURCE, NULL, NULL);
    CHECK(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
    CHECK(clGetProgramInfo(program, CL_PROGRAM_KERNEL_NAMES, sizeof kernels, kernels, NULL));
    cl_kernel most = clCreateKernel(program, "most", NULL);
    cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof out, &out, NULL);
    CHECK(clSetKernelArg(most, 0, sizeof buffer, &buffer));
    CHECK(clEnqueueNDRangeKernel(queue, most, 1, NULL, &global, &local, 0, NULL, NULL));
    CHECK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof out, &out, 0, NULL, NULL));
    int agrees = !strstr(extensions, "cl_khr_int64_extended_atomics") == !strstr(kernels, "has_macro");
    printf("%lu, and the macro %s\n", (unsigned long)out, agrees ? "agrees" : "differs");
    return 0;
}
