/* What the host programs of the capture tests share. */
#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 120
#endif
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static cl_device_id device;
static cl_context context;
static cl_command_queue queue;

static inline void start(void)
{
    cl_platform_id platform;
    clGetPlatformIDs(1, &platform, NULL);
    clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
    context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    queue = clCreateCommandQueue(context, device, 0, NULL);
    if (!queue)
        abort();
}

static inline cl_program build(const char *source, const char *options)
{
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    clBuildProgram(program, 1, &device, options, NULL, NULL);
    return program;
}

static inline cl_mem buffer(size_t size, void *content)
{
    return clCreateBuffer(context, content ? CL_MEM_COPY_HOST_PTR : 0, size, content, NULL);
}

static inline cl_int launch(cl_kernel kernel, size_t global, size_t local)
{
    return clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &global, &local, 0, NULL, NULL);
}

static inline cl_int read_back(cl_mem from, size_t size, void *to)
{
    return clEnqueueReadBuffer(queue, from, CL_TRUE, 0, size, to, 0, NULL, NULL);
}

#define SET(kernel, index, value) clSetKernelArg(kernel, index, sizeof(value), &(value))
