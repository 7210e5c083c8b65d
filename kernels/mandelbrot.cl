#define ONE (1 << 24)

int times(int a, int b) { return (long)a * b >> 24; }

__kernel void mandelbrot(__global uchar4 *picture, int limit)
{
    int x = get_global_id(0), y = get_global_id(1);
    int width = get_global_size(0), height = get_global_size(1);
    int pitch = 13 * (ONE / 4) / width;
    int2 c = (int2)(x - width * 7 / 10, y - height / 2) * pitch, z = 0;

    int steps = 0;
    for (; steps < limit; steps++) {
        int xx = times(z.x, z.x), yy = times(z.y, z.y);
        if (xx + yy > 4 * ONE) break;
        z = (int2)(xx - yy, 2 * times(z.x, z.y)) + c;
    }
    int glow = steps == limit ? 0 : steps * 600 / limit;
    picture[y * width + x] =
        convert_uchar4_sat((int4)(glow * 2 - 120, glow, 40 + glow / 2, 255));
}
