// Paints `ink` where `inside`, a distance in pixels, is positive.
float3 over(float3 below, float3 ink, float inside)
{
    return mix(below, ink, clamp(inside + 0.5f, 0.0f, 1.0f));
}

float3 balloon(float3 color, float2 p)
{
    float rope = 0.7f - fabs(fabs(p.x) - (18.0f - (p.y - 104.0f) * 0.3f));
    color = over(color, (float3)(40, 28, 40), min(rope, 13.0f - fabs(p.y - 116.0f)));
    float basket = min(13.0f - fabs(p.x), 9.0f - fabs(p.y - 136.0f));
    color = over(color, (float3)(70, 40, 36), basket);

    // A sphere that narrows into a cone.
    float cone = min(82.0f - dot((float2)(fabs(p.x), p.y), (float2)(0.8f, 0.6f)), p.y - 49.0f);
    float inside = min(max(82.0f - length(p), cone), 106.0f - p.y);
    float radius = p.y < 49.0f ? sqrt(max(6724.0f - p.y * p.y, 64.0f)) : max(102.5f - p.y * 0.75f, 8.0f);
    float around = asin(clamp(p.x / radius, -0.98f, 0.98f));
    float3 cloth = over((float3)(200, 48, 60), (float3)(255, 240, 214), 5.0f * cos(around * 9.0f));
    return over(color, cloth * (0.88f + 0.12f * p.x / radius), inside);
}

__kernel void paint(__global uchar4 *picture)
{
    float2 p = (float2)(get_global_id(0), get_global_id(1));
    float3 color = mix((float3)(44, 84, 150), (float3)(255, 196, 140), min(p.y / 320.0f, 1.0f));
    color = over(color, (float3)(255, 248, 224), 38.0f - distance(p, (float2)(290, 272)));

    for (int ridge = 0; ridge < 4; ridge++) {
        float along = p.x * 0.017f + ridge * 2.1f;
        float peak = 36.0f * fabs(sin(along)) + 11.0f * fabs(sin(along * 3.3f));
        float3 rock = mix((float3)(170, 130, 156), (float3)(26, 28, 62), ridge / 3.0f);
        color = over(color, rock, p.y - (262.0f + ridge * 34.0f + peak));
    }
    color = balloon(color, p - (float2)(150, 116));
    picture[get_global_id(1) * get_global_size(0) + get_global_id(0)] =
        (uchar4)(convert_uchar3_sat_rte(color), 255);
}
