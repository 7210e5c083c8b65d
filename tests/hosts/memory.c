/* A correct program with every way to hold data, each on a thread and a queue of its own. */
#include "host.h"
#include <pthread.h>

static const char *source =
    "typedef struct { char tag; float3 at; } Point;\n"
    "#define I get_global_id(0)\n"
    "__kernel void part(__global int *x) { x[I] += 1; }\n"
    "__kernel void mapped(__global int *x, __global int *unused) { x[I] += unused ? 1 : 2; }\n"
    "__kernel void hosted(__global ulong *x, short2 by) { x[I] += by.y; }\n"
    "__kernel void hidden(__global Point *x, Point by) { x[I].at += by.at; x[I].tag = by.tag; }\n"
    "__kernel void image(read_only image2d_t in, sampler_t how, write_only image2d_t out)\n"
    "{\n"
    "    int2 at = (int2)(I, get_global_id(1));\n"
    "    write_imageui(out, at, read_imageui(in, how, at + 1));\n"
    "}\n";

typedef struct {
    cl_char tag;
    cl_float3 at;
} Point;

static cl_program program;

static void part(cl_command_queue own, cl_kernel kernel)
{
    int x[512];
    for (int i = 0; i < 512; i++)
        x[i] = i;
    cl_buffer_region region = {256 * sizeof(int), 4 * sizeof(int)};
    cl_mem sub = clCreateSubBuffer(buffer(sizeof x, x), 0, CL_BUFFER_CREATE_TYPE_REGION, &region, NULL);
    SET(kernel, 0, sub);
}

static void mapped(cl_command_queue own, cl_kernel kernel)
{
    cl_mem x = buffer(4 * sizeof(int), NULL);
    int *view = clEnqueueMapBuffer(own, x, CL_TRUE, CL_MAP_WRITE, 0, 4 * sizeof(int), 0, NULL, NULL, NULL);
    for (int i = 0; i < 4; i++)
        view[i] = 10 * i;
    clEnqueueUnmapMemObject(own, x, view, 0, NULL, NULL);
    SET(kernel, 0, x);
    clSetKernelArg(kernel, 1, sizeof(cl_mem), NULL);
}

static void hosted(cl_command_queue own, cl_kernel kernel)
{
    static cl_ulong numbers[4] = {1, 2, 3, CL_ULONG_MAX};
    cl_short2 by = {{0, -1}};
    cl_mem x = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, sizeof numbers, numbers, NULL);
    SET(kernel, 0, x);
    SET(kernel, 1, by);
}

static void hidden(cl_command_queue own, cl_kernel kernel)
{
    static Point points[4], by = {'p', {{1, 2, 3}}};
    cl_mem x = clCreateBuffer(context, CL_MEM_HOST_NO_ACCESS | CL_MEM_COPY_HOST_PTR, sizeof points, points, NULL);
    SET(kernel, 0, x);
    SET(kernel, 1, by);
}

static void image(cl_command_queue own, cl_kernel kernel)
{
    cl_uchar pixels[32];
    for (int i = 0; i < 32; i++)
        pixels[i] = i;
    cl_image_format format = {CL_RGBA, CL_UNSIGNED_INT8};
    cl_image_desc shape = {.image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = 4, .image_height = 2};
    cl_mem in = clCreateImage(context, CL_MEM_COPY_HOST_PTR, &format, &shape, pixels, NULL);
    cl_mem out = clCreateImage(context, CL_MEM_WRITE_ONLY, &format, &shape, NULL, NULL);
    cl_sampler how = clCreateSampler(context, CL_FALSE, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST, NULL);
    SET(kernel, 0, in);
    SET(kernel, 1, how);
    SET(kernel, 2, out);
}

static struct Task {
    const char *name;
    void (*set_arguments)(cl_command_queue, cl_kernel);
    cl_uint dimensions;
    pthread_t thread;
} tasks[] = {{"part", part, 1}, {"mapped", mapped, 1}, {"hosted", hosted, 1}, {"hidden", hidden, 1}, {"image", image, 2}};

static void *run(void *given)
{
    struct Task *task = given;
    size_t global[] = {4, 2};
    cl_command_queue own = clCreateCommandQueue(context, device, 0, NULL);
    cl_kernel kernel = clCreateKernel(program, task->name, NULL);
    task->set_arguments(own, kernel);
    if (clEnqueueNDRangeKernel(own, kernel, task->dimensions, NULL, global, NULL, 0, NULL, NULL) || clFinish(own))
        abort();
    return NULL;
}

int main(void)
{
    start();
    program = build(source, NULL);
    for (int i = 0; i < 5; i++)
        pthread_create(&tasks[i].thread, NULL, run, &tasks[i]);
    for (int i = 0; i < 5; i++)
        pthread_join(tasks[i].thread, NULL);
}
