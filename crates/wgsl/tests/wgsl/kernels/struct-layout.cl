typedef struct { float3 pos; int mass; } Body;

__kernel void moment(__global const Body *bodies, __global const float3 *shift,
                     __global float *out, __global int *sizes)
{
    __local float3 stage[4];
    int i = get_global_id(0);
    stage[3 - i] = bodies[i].pos * (float)bodies[i].mass + shift[i];
    barrier(CLK_LOCAL_MEM_FENCE);
    vstore3(stage[i], i, out);
    if (i == 0) {
        sizes[0] = sizeof(float3);
        sizes[1] = sizeof(Body);
        sizes[2] = (__global const char *)&bodies->mass - (__global const char *)bodies;
        sizes[3] = sizeof(uchar3);
        sizes[4] = vec_step(float3);
    }
}
