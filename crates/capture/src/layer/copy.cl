// Stands for a copy or a fill that the host asked of the device. `size` is in UNITs, rows and
// layers. A layout is the first UNIT, and how far apart rows and layers are.
__kernel void clport_copy(__global const UNIT *from, __global UNIT *to,
                          uint3 size, uint3 from_layout, uint3 to_layout)
{
    uint at = get_global_id(0), row = at / size.x;
    uint x = at % size.x, y = row % size.y, z = row / size.y;
    if (z < size.z) {
        to[to_layout.x + x + y * to_layout.y + z * to_layout.z] =
            from[from_layout.x + x + y * from_layout.y + z * from_layout.z];
    }
}
