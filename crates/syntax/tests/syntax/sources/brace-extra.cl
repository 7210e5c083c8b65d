kernel void early(global int *out)
{
    if (out[0])
        out[1] = 1;
    }
    out[2] = 2; //~ syntax: a `}` too many
    if (out[3]) { out[3] = 3; }
}

kernel void next(global int *out) { out[0] = ; } //~ syntax: expected an expression
