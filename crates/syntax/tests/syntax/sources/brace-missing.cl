int helper(int x)
{
    if (x) { //~ syntax: this `{` is never closed
        x++;
    return x;
}

kernel void next(global int *out)
{
    out[0] = helper(1) //~ syntax: expected `;`
}
