// A linear congruential generator; only its top bits are any good.
uint next(ulong *state)
{
    *state = *state * 6364136223846793005UL + 1442695040888963407UL;
    return *state >> 49;
}

__kernel void throw_darts(__global uint *hits, int darts)
{
    ulong state = get_global_id(0) * 0x9E3779B97F4A7C15UL;
    uint inside = 0;
    for (int i = 0; i < darts; i++) {
        uint x = next(&state), y = next(&state);
        inside += x * x + y * y < 1u << 30;
    }
    atomic_add(hits, inside);
}
