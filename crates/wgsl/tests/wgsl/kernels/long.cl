ulong next(ulong *state)
{
    ulong z = (*state += 0x9E3779B97F4A7C15UL);
    z = (z ^ (z >> 30)) * 0xBF58476D1CE4E5B9UL;
    z = (z ^ (z >> 27)) * 0x94D049BB133111EBUL;
    return z ^ (z >> 31);
}

__kernel void draw(ulong seed, __global ulong *raw, __global float *unit)
{
    ulong state = seed + get_global_id(0), r = 0;
    for (int k = 0; k < 3; k++) r = next(&state);
    raw[get_global_id(0)] = r;
    unit[get_global_id(0)] = (r >> 40) * 0x1p-24f;
}
