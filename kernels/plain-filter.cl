__constant int weight[3][3] = {{-2, -1, 0}, {-1, 1, 1}, {0, 1, 2}};

__kernel void emboss(__global const uchar *image,
                     __global uchar *lit, int width, int height)
{
    int x = get_global_id(0), y = get_global_id(1);
    if (x >= width || y >= height) return;

    int sum = 0;
    for (int dy = 0; dy < 3; dy++) {
        int row = clamp(y + dy - 1, 0, height - 1) * width;
        for (int dx = 0; dx < 3; dx++)
            sum += weight[dy][dx] * image[row + clamp(x + dx - 1, 0, width - 1)];
    }
    lit[y * width + x] = clamp(sum, 0, 255);
}
