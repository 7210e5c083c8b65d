/* A correct program whose results a careless comparison would not hold to much. */
#include "host.h"

static const char *source =
    "#define I get_global_id(0)\n"
    "typedef struct { int id; float mass; } Body;\n"
    "__kernel void bodies(__global Body *b) { b[I].id = I; b[I].mass = 2.1e6f * I; }\n"
    "__kernel void reach(__global float *far) { far[I] = I < 3 ? I + 1.0f : FLT_MAX; }\n"
    "__kernel void again(__global float *x) { x[I] = sin(x[I]); }\n"
    "__kernel void queue(__global int *count, __global int *squares, __global int *takers)\n"
    "{\n"
    "    int ticket = atomic_inc(count);\n"
    "    squares[ticket] = ticket * ticket;\n"
    "    takers[ticket] = I;\n"
    "}\n";

int main(void)
{
    static char zeros[64];
    const char *names[] = {"bodies", "reach", "again", "queue"};
    start();
    cl_program program = build(source, "");
    for (int i = 0; i < 4; i++) {
        cl_kernel kernel = clCreateKernel(program, names[i], NULL);
        for (int argument = 0; argument < (i < 3 ? 1 : 3); argument++) {
            cl_mem memory = buffer(i ? 32 : 64, zeros);
            SET(kernel, argument, memory);
        }
        launch(kernel, 8, 4);
    }
    return clFinish(queue);
}
