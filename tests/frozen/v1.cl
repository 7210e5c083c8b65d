typedef struct { char a; float b; } Pair;

__kernel void sum(__global float *out, __global const int *none, __local float *scratch, float x,
                  int2 v, Pair p, __read_only image2d_t image, sampler_t sampler)
{
    scratch[0] = BIAS + x + v.y + p.a + p.b + read_imagef(image, sampler, (int2)(0, 0)).w;
    out[get_global_id(0)] += none ? -1.0f : scratch[0];
}
