kernel void cut(global int *out)
{
    if (out[0]) {
        out[1] = (2 + //~ truncated-source: the source ends
