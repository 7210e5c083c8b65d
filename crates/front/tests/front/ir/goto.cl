__kernel void retry(__global int *data, int n) {
    int tries = 0;
again:
    for (int i = 0; i < n; i++)
        if (data[i] == tries) goto found;
    if (++tries < 3) goto again;
    int missed = n;
    data[0] = missed;
found:
    barrier(CLK_GLOBAL_MEM_FENCE);
}

void into_a_loop(__global int *data, int n) {
    if (n & 1) goto odd;
    while (n > 0) {
        data[--n] = 0;
    odd:
        data[--n] = 1;
    }
}
