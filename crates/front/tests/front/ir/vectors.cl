void vectors(__global float4 *p, float4 v, float3 t, int4 mask, uchar2 bytes, int i) {
    v.xy = v.yx;
    p[i].hi += t.xy;
    t.hi = v.odd.lo;
    v = v > 0 && v < 1 ? v : -v;
    v = mask ? 1.0f : 2.0f;
    mask = (v == 0) | !mask;
    bytes <<= i;
    v = (float4)(t, i) * 2 + (float4)(1, 2, 3, 4).wzyx;
    v[i] = v.s3;
}
