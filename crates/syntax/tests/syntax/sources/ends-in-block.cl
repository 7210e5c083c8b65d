kernel void cut(global int *out)
{
    out[0] = 1; //~ truncated-source: inside a block
