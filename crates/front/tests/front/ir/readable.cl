#define SWAP(a, b) do { float t = a; a = b; b = t; } while (0)

float square(float x) { return x * x; }

/* Reverses each group,
 * and keeps what is positive. */
__kernel void reverse(__global const float *in, __global float *out, __local float *tile) {
    const int rows = 2;
    float grid[rows][3];
    uint lid = get_local_id(0), kept = 0;
    tile[lid] = square(in[get_global_id(0)]) * 2;
    barrier(CLK_LOCAL_MEM_FENCE); // the tile is full

    // Conditions stay conditions.
    for (int i = 0; i < rows && !(lid >= 4); i++)
        grid[i][lid % 3] = i ? tile[i] : 0;
#if 0
    // Not this.
    kept = 1;
#endif
    SWAP(grid[0][0], grid[1][0]);
    while (kept < 3)
        out[kept++] += grid[1][0];
    return;
    out[0] = 1;
}
