/* OpenCL C 3.0 through the API: what the device says, variables of two builds, and a smaller last group. */
#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>
#include <stdio.h>

static const char *source =
    "global int total = 100;\n"
    "kernel void feed(write_only pipe int out) {}\n"
    "kernel void add(void) { atomic_add(&total, get_local_size(0)); }\n"
    "kernel void tell(global int *out) { *out = total; }\n";

int main(void)
{
    cl_platform_id platform;
    cl_device_id device;
    clGetPlatformIDs(1, &platform, NULL);
    clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
    cl_bool generic, uneven, pipes;
    clGetDeviceInfo(device, CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT, sizeof generic, &generic, NULL);
    clGetDeviceInfo(device, CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT, sizeof uneven, &uneven, NULL);
    clGetDeviceInfo(device, CL_DEVICE_PIPE_SUPPORT, sizeof pipes, &pipes, NULL);
    printf("%d %d %d\n", generic, uneven, pipes);

    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    cl_mem out = clCreateBuffer(context, CL_MEM_READ_WRITE, sizeof(int), NULL, NULL);
    const char *options[] = { "-cl-std=CL3.0", "-cl-std=CL3.0 -cl-uniform-work-group-size" };
    for (int build = 0; build < 2; build++) {
        cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
        clBuildProgram(program, 0, NULL, options[build], NULL, NULL);
        size_t bytes, one = 1, four = 4, globals[] = { 7, 8 };
        clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE, sizeof bytes, &bytes, NULL);
        cl_kernel add = clCreateKernel(program, "add", NULL), tell = clCreateKernel(program, "tell", NULL);
        for (int i = 0; i < 2; i++)
            printf("%d ", clEnqueueNDRangeKernel(queue, add, 1, NULL, &globals[i], &four, 0, NULL, NULL));
        int total;
        clSetKernelArg(tell, 0, sizeof out, &out);
        clEnqueueNDRangeKernel(queue, tell, 1, NULL, &one, NULL, 0, NULL, NULL);
        clEnqueueReadBuffer(queue, out, CL_TRUE, 0, sizeof total, &total, 0, NULL, NULL);
        printf("%d %d\n", total, (int)bytes);
    }
    return 0;
}
