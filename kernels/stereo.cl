#define GROUP 16
#define TILE (GROUP + 2)
#define SHIFTS 8

uchar pixel(__global const uchar *image, int x, int y)
{
    int width = get_global_size(0), height = get_global_size(1);
    return image[clamp(y, 0, height - 1) * width + clamp(x, 0, width - 1)];
}

// Nearer things are shifted further: here, a stepped dome.
__kernel void hide(__global const uchar *right, __global uchar *left)
{
    int x = get_global_id(0), y = get_global_id(1);
    int dx = x - 64, dy = y - 48;
    int shift = max(0, SHIFTS - 1 - (dx * dx + dy * dy) / 256);
    left[y * get_global_size(0) + x] = pixel(right, x - shift, y);
}

__kernel void disparity(__global const uchar *left,
                        __global const uchar *right,
                        __global uchar *depth)
{
    __local uchar here[TILE][TILE], there[TILE][TILE + SHIFTS];
    int lx = get_local_id(0), ly = get_local_id(1);
    int x0 = get_group_id(0) * GROUP, y0 = get_group_id(1) * GROUP;
    for (int y = ly; y < TILE; y += GROUP) {
        for (int x = lx; x < TILE; x += GROUP)
            here[y][x] = pixel(left, x0 + x - 1, y0 + y - 1);
        for (int x = lx; x < TILE + SHIFTS; x += GROUP)
            there[y][x] = pixel(right, x0 + x - 1 - SHIFTS, y0 + y - 1);
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    uint best = 0, least = UINT_MAX;
    for (int shift = 0; shift < SHIFTS; shift++) {
        uint cost = 0;
        for (int y = ly; y < ly + 3; y++)
            for (int x = lx; x < lx + 3; x++)
                cost += abs_diff(here[y][x], there[y][x + SHIFTS - shift]);
        if (cost < least) {
            least = cost;
            best = shift;
        }
    }
    depth[(y0 + ly) * get_global_size(0) + x0 + lx] = best * 255 / (SHIFTS - 1);
}
