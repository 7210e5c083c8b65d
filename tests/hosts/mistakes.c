/* Makes the mistake, or does the awkward thing, that its argument names. */
#include "host.h"

static const char *source =
    "__kernel void keep(__global int *out, __local int *tile) { tile[0] = 1; }\n"
    "__kernel void fill(__global int *out, __local int *tile) { out[get_global_id(0)] = 1; }\n";

static cl_program from_binary(cl_program built)
{
    size_t size;
    clGetProgramInfo(built, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL);
    const unsigned char *binary = malloc(size);
    clGetProgramInfo(built, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL);
    cl_program program = clCreateProgramWithBinary(context, 1, &device, &size, &binary, NULL, NULL);
    clBuildProgram(program, 1, &device, NULL, NULL, NULL);
    return program;
}

static cl_program in_two_steps(void)
{
    const char *name = "kernels.h", *including = "#include \"kernels.h\"\n";
    cl_program header = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    cl_program part = clCreateProgramWithSource(context, 1, &including, NULL, NULL);
    clCompileProgram(part, 1, &device, NULL, 1, &header, &name, NULL, NULL);
    return clLinkProgram(context, 1, &device, NULL, 1, &part, NULL, NULL, NULL);
}

#define IS(name) (strcmp(argv[1], name) == 0)

int main(int argc, char **argv)
{
    int results[64];
    start();
    if (IS("build"))
        build("__kernel void f(__global int *x) { x[0] = nothing; }", NULL);
    if (IS("nul"))
        build("__kernel void f(__global char *x) { x[0] = '\0'; }", NULL);

    cl_program program = IS("linked") ? in_two_steps() : build(source, NULL);
    cl_kernel kernel = clCreateKernel(IS("binary") ? from_binary(program) : program, IS("unwritten") ? "keep" : "fill", NULL);
    cl_mem out = buffer(sizeof results, NULL);
    SET(kernel, 0, out);
    if (IS("local-buffer"))
        SET(kernel, 1, out);
    else if (!IS("unset"))
        clSetKernelArg(kernel, 1, IS("local-zero") ? 0 : IS("local-pointer") ? sizeof(cl_mem) : 64, NULL);

    if (IS("user-event")) {
        cl_event go = clCreateUserEvent(context, NULL);
        clEnqueueTask(queue, kernel, 1, &go, NULL);
        clSetUserEventStatus(go, CL_COMPLETE);
    }
    printf("launch: %d\n", launch(kernel, IS("uneven") ? 60 : 64, 16));
    read_back(out, sizeof results, results);
    if (IS("other"))
        clEnqueueMigrateMemObjects(queue, 0, NULL, 0, 0, NULL, NULL);
    fflush(stdout);
    if (IS("crash"))
        abort();
}
