#define SIDE 16

__constant uchar glider[3][3] = {{0, 1, 0}, {0, 0, 1}, {1, 1, 1}};

__kernel void life(__global uchar *world, int generations)
{
    __local uchar cell[SIDE][SIDE];
    int x = get_local_id(0), y = get_local_id(1);
    bool blinker = y == 3 && x >= 11 && x <= 13;
    bool alive = x < 3 && y < 3 ? glider[y][x] : blinker;

    for (int age = 0; age < generations; age++) {
        cell[y][x] = alive;
        barrier(CLK_LOCAL_MEM_FENCE); // all have written
        int around = -alive;
        for (int dy = -1; dy <= 1; dy++)
            for (int dx = -1; dx <= 1; dx++)
                around += cell[(y + dy) & (SIDE - 1)][(x + dx) & (SIDE - 1)];
        alive = around == 3 || (alive && around == 2);
        barrier(CLK_LOCAL_MEM_FENCE); // all have read
    }
    world[y * SIDE + x] = alive ? 255 : 0;
}
