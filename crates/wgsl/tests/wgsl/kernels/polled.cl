// A cast is enough. `steady` is volatile too, but nothing writes it.
__kernel void wait(__global int *state, volatile __global const int *steady) {
    volatile __local float2 turn;
    turn.x = state[1];
    while (*(volatile __global int *)state < steady[0]) {}
    state[0] = turn.y;
}
