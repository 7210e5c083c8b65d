kernel void cut(global int *out)
{
    /* out //~ truncated-source: inside this comment
}
