// A body is its position, with its mass in w.
__kernel void attract(__global const float4 *bodies,
                      __global float4 *pull,
                      __local float4 *batch, float softening)
{
    int lid = get_local_id(0), size = get_local_size(0);
    float3 here = bodies[get_global_id(0)].xyz, sum = 0.0f;

    for (int start = 0; start < get_global_size(0); start += size) {
        batch[lid] = bodies[start + lid];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int i = 0; i < size; i++) {
            float3 toward = batch[i].xyz - here;
            float near = rsqrt(dot(toward, toward) + softening);
            sum += toward * (batch[i].w * near * near * near);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    pull[get_global_id(0)] = (float4)(sum, 0.0f);
}
