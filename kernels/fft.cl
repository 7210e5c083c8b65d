#define BITS 7
#define N (1 << BITS)

uint reverse_bits(uint i)
{
    uint reversed = 0;
    for (int bit = 0; bit < BITS; bit++)
        reversed = reversed << 1 | (i >> bit & 1);
    return reversed;
}

float2 times(float2 a, float2 b)
{
    return (float2)(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}

// N / 2 work-items: one for each butterfly.
__kernel void fft(__global const float *signal, __global float *spectrum)
{
    __local float2 z[N];
    uint lid = get_local_id(0);
    for (uint i = lid; i < N; i += N / 2)
        z[reverse_bits(i)] = (float2)(signal[i], 0.0f);
    barrier(CLK_LOCAL_MEM_FENCE);

    for (uint span = 1; span < N; span *= 2) {
        uint k = lid % span, i = (lid - k) * 2 + k;
        float turn = -(float)k / span;
        float2 odd = times(z[i + span], (float2)(cospi(turn), sinpi(turn)));
        z[i + span] = z[i] - odd;
        z[i] += odd;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    spectrum[lid] = length(z[lid]) / N;
}
