#pragma OPENCL EXTENSION cl_khr_fp64 : enable

__kernel void add_up(__global const float *terms, int count,
                     __global float *sums)
{
    float plain = 0.0f, careful = 0.0f, lost = 0.0f;
    double wide = 0.0;
    for (int i = 0; i < count; i++) {
        plain += terms[i];
        wide += terms[i];

        float term = terms[i] - lost;
        float total = careful + term;
        lost = (total - careful) - term;
        careful = total;
    }
    sums[0] = plain;
    sums[1] = careful;
    sums[2] = wide;
}
