/* Correct programs that do something between two launches. The argument says what. */
#include "host.h"

#define IS(name) (!strcmp(argv[1], name))
#define BYTES (512 * sizeof(float))

static const char *source =
    "#define I get_global_id(0)\n"
    "typedef struct { float low, high; } Pair;\n"
    "__kernel void ramp(__global Pair *x) { x[I].low = 0.1f * I + 0.3f; x[I].high = I; }\n"
    "__kernel void bump(__global Pair *x) { x[I].high += 1; }\n"
    "__kernel void sum(__global const Pair *x, __global float *sums) { sums[I] = x[I].low + x[I].high; }\n";

static cl_program program;

static void run(const char *name, cl_mem x, size_t items)
{
    cl_kernel kernel = clCreateKernel(program, name, NULL);
    SET(kernel, 0, x);
    if (!strcmp(name, "sum")) {
        cl_mem sums = buffer(items * sizeof(float), NULL);
        SET(kernel, 1, sums);
    }
    if (launch(kernel, items, 64))
        abort();
}

/* Builds one source twice, with a header that is another each time and gone at the end. */
static void headers(void)
{
    for (int value = 1; value <= 2; value++) {
        FILE *header = fopen("made.h", "w");
        fprintf(header, "#define VALUE %d\n", value);
        fclose(header);
        program = build("#include HEADER\n__kernel void made(__global int *x) { x[get_global_id(0)] = VALUE; }",
                        "-I . -DHEADER=<made.h>");
        remove("made.h");
        run("made", buffer(256, NULL), 64);
    }
}

int main(int argc, char **argv)
{
    start();
    if (IS("headers")) {
        headers();
        return clFinish(queue);
    }
    program = build(source, "");
    cl_mem x = buffer(BYTES, NULL), y = buffer(BYTES, NULL), z = buffer(BYTES, NULL);
    size_t origin[] = {0, 0, 0}, items = 256;
    run("ramp", x, items);
    if (IS("copies")) {
        size_t corner[] = {16, 1, 0}, block[] = {32, 3, 2};
        cl_float2 pattern = {{5, 6}};
        cl_uchar zero = 0;
        clEnqueueCopyBuffer(queue, x, y, 0, 0, BYTES, 0, NULL, NULL);
        clEnqueueFillBuffer(queue, y, &pattern, sizeof pattern, 64, 128, 0, NULL, NULL);
        clEnqueueFillBuffer(queue, y, &zero, 1, 1024, 7, 0, NULL, NULL);
        clEnqueueCopyBufferRect(queue, x, y, origin, corner, block, 40, 160, 64, 320, 0, NULL, NULL);
        x = y;
    } else if (IS("many")) {
        for (int i = 0; i < 150; i++)
            run("bump", x, items);
    } else if (IS("image")) {
        size_t size[] = {16, 8, 1};
        cl_image_format format = {CL_RGBA, CL_FLOAT};
        cl_image_desc shape = {.image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = 16, .image_height = 8};
        cl_mem image = clCreateImage(context, 0, &format, &shape, NULL, NULL);
        clEnqueueCopyBufferToImage(queue, x, image, 0, origin, size, 0, NULL, NULL);
        clEnqueueCopyImageToBuffer(queue, image, y, origin, size, 0, 0, NULL, NULL);
        x = y;
    } else if (IS("part")) {
        cl_buffer_region region = {BYTES / 2, BYTES / 2};
        x = clCreateSubBuffer(x, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, NULL);
        items /= 2;
    }
    run("sum", x, items);
    clEnqueueCopyBuffer(queue, x, z, 0, 0, 8, 0, NULL, NULL);
    return clFinish(queue);
}
