#define I get_global_id(0)
typedef struct { int id; float mass; } Body;
__kernel void bodies(__global Body *b) { b[I].id = I; b[I].mass = 2.1e6f * I; }
__kernel void reach(__global float *far) { far[I] = I < 3 ? I + 1.0f : FLT_MAX; }
__kernel void again(__global float *x) { x[I] = sin(x[I]); }
__kernel void queue(__global int *count, __global int *squares, __global int *takers)
{
    int ticket = atomic_inc(count);
    squares[ticket] = ticket * ticket;
    takers[ticket] = I;
}
