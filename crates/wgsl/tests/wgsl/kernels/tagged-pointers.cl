__kernel void diffuse(__global float *data, __local float *given, int steps)
{
    __local float own[16];
    __local float *src = given, *dst = own;
    int i = get_local_id(0);
    src[i] = data[get_global_id(0)];
    while (steps--) {
        barrier(CLK_LOCAL_MEM_FENCE);
        dst[i] = 0.25f * (src[max(i - 1, 0)] + 2.0f * src[i] + src[min(i + 1, 15)]);
        __local float *t = src; src = dst; dst = t;
    }
    data[get_global_id(0)] = src[i];
}
