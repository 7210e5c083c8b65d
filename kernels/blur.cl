__constant uint binomial[9] = {1, 8, 28, 56, 70, 56, 28, 8, 1};

__kernel void blur(__global const uchar *in, __global uchar *out, int2 along)
{
    int2 size = (int2)(get_global_size(0), get_global_size(1));
    int2 here = (int2)(get_global_id(0), get_global_id(1));
    uint sum = 128;
    for (int i = 0; i < 9; i++) {
        int2 at = clamp(here + (i - 4) * along, (int2)0, size - 1);
        sum += binomial[i] * in[at.y * size.x + at.x];
    }
    out[here.y * size.x + here.x] = sum / 256;
}
