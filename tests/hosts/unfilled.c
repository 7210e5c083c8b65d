/* Gives kernels memory that it has filled in part or not at all, with text left in its heap. */
#include "host.h"

static const char *source =
    "#define I get_global_id(0)\n"
    "#define ADD(name) __kernel void name(__global uint *x) { x[I] += 1; }\n"
    "ADD(none) ADD(half_of) ADD(copied) ADD(within) ADD(pieces)\n"
    "__kernel void picture(__global uint *x, read_only image2d_t in)\n"
    "{\n"
    "    x[I] = read_imageui(in, (int2)(I % 16, I / 16)).x;\n"
    "}\n";

static cl_uint numbers[256];

static void leave_text(void)
{
    static char *volatile notes[4000];
    for (int i = 0; i < 4000; i++) {
        notes[i] = malloc(1200);
        for (int at = 0; at < 1200; at += 8)
            memcpy(notes[i] + at, "LEFTOVER", 8);
    }
    for (int i = 0; i < 4000; i++)
        if (i % 16)
            free(notes[i]);
}

static cl_mem filled(size_t bytes)
{
    leave_text();
    cl_mem x = buffer(sizeof numbers, NULL);
    if (bytes)
        clEnqueueWriteBuffer(queue, x, CL_TRUE, 0, bytes, numbers, 0, NULL, NULL);
    return x;
}

static void run(cl_program program, const char *name, cl_mem x, cl_mem image, size_t items)
{
    cl_kernel kernel = clCreateKernel(program, name, NULL);
    SET(kernel, 0, x);
    if (image)
        SET(kernel, 1, image);
    launch(kernel, items, 64);
}

int main(void)
{
    for (int i = 0; i < 256; i++)
        numbers[i] = i + 1;
    start();
    cl_program program = build(source, "");
    run(program, "none", filled(0), NULL, 256);
    run(program, "half_of", filled(512), NULL, 256);
    run(program, "within", filled(512), NULL, 128);

    cl_mem x = filled(0);
    clEnqueueCopyBuffer(queue, filled(512), x, 0, 0, sizeof numbers, 0, NULL, NULL);
    run(program, "copied", x, NULL, 256);

    x = filled(256);
    size_t origin[] = {0, 0, 0}, corner[] = {0, 1, 0}, rows[] = {256, 2, 1}, top[] = {16, 8, 1};
    clEnqueueWriteBufferRect(queue, x, CL_TRUE, corner, origin, rows, 0, 0, 0, 0, numbers, 0, NULL, NULL);
    clEnqueueFillBuffer(queue, x, numbers, 4, 768, 256, 0, NULL, NULL);
    run(program, "pieces", x, NULL, 256);

    cl_image_format format = {CL_RGBA, CL_UNSIGNED_INT8};
    cl_image_desc shape = {.image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = 16, .image_height = 16};
    leave_text();
    cl_mem image = clCreateImage(context, 0, &format, &shape, NULL, NULL);
    clEnqueueWriteImage(queue, image, CL_TRUE, origin, top, 0, 0, numbers, 0, NULL, NULL);
    run(program, "picture", filled(0), image, 256);
    return clFinish(queue);
}
