#define GROUP 16
#define TILE (GROUP + 2)

__constant int weight[3][3] = {{-2, -1, 0}, {-1, 1, 1}, {0, 1, 2}};

__kernel void emboss(__global const uchar *image,
                     __global uchar *lit, int width, int height)
{
    __local uchar tile[TILE][TILE];
    int lx = get_local_id(0), ly = get_local_id(1);
    int left = get_group_id(0) * GROUP, top = get_group_id(1) * GROUP;

    // 256 work-items load 324 pixels, so some load two.
    for (int i = ly * GROUP + lx; i < TILE * TILE; i += GROUP * GROUP) {
        int x = clamp(left + i % TILE - 1, 0, width - 1);
        int y = clamp(top + i / TILE - 1, 0, height - 1);
        tile[i / TILE][i % TILE] = image[y * width + x];
    }
    barrier(CLK_LOCAL_MEM_FENCE); // the tile is full

    int sum = 0;
    for (int dy = 0; dy < 3; dy++)
        for (int dx = 0; dx < 3; dx++)
            sum += weight[dy][dx] * tile[ly + dy][lx + dx];
    if (left + lx < width && top + ly < height)
        lit[(top + ly) * width + left + lx] = clamp(sum, 0, 255);
}
