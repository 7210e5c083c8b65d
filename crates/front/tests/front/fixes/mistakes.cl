typedef struct { float mass; } Body;
struct cell { int count; };

float total(float *values) { return values[0] + values[1]; }

__kernel void mistakes(float *in, __global const Body *bodies, __global int4 *out) {
    __local const float *rows[4];
    float *first = in;
    uint32_t index = get_global_id(0);
    flaot scale = bodies[index].mas * 0.1 + M_PI * scale;
    cell c = { 1 };
    float4 v = (float4)(total(in));
    rows[0] = in + 4;
    v = v * 0.5;
    out[indx] = v;
    goto dome;
done:
    barrier(CLK_GLOBAL_MEM);
}
