#include <CL/cl.h>

static const char *source =
    "__kernel void greet(__global char *text)\n"
    "{\n"
    "    text[0] = 'H'; text[1] = 'e'; text[2] = 'l';\n"
    "    text[3] = 'l'; text[4] = 'o'; text[5] = '\0';\n"
    "}\n";

cl_program load(cl_context context)
{
    return clCreateProgramWithSource(context, 1, &source, NULL, NULL);
}
