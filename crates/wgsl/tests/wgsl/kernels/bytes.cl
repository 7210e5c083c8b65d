__kernel void blur(__global const uchar *image, __global uchar *result, int width, int height)
{
    __local uchar tile[18][18];
    int lx = get_local_id(0), ly = get_local_id(1);
    int left = (int)get_group_id(0) * 16 - 1, top = (int)get_group_id(1) * 16 - 1;
    for (int y = ly; y < 18; y += 16)
        for (int x = lx; x < 18; x += 16)
            tile[y][x] = image[clamp(top + y, 0, height - 1) * width + clamp(left + x, 0, width - 1)];
    barrier(CLK_LOCAL_MEM_FENCE);
    int sum = 0;
    for (int dy = 0; dy < 3; dy++)
        for (int dx = 0; dx < 3; dx++)
            sum += tile[ly + dy][lx + dx];
    result[get_global_id(1) * width + get_global_id(0)] = sum / 9;
}
