__kernel void sums(__global const float *x, int n, __global float *out)
{
    float sum = x[0], lost = 0.0f;
    for (int i = 1; i < n; i++) {
        float y = x[1] - lost, next = sum + y;
        lost = (next - sum) - y;
        sum = next;
    }
    out[0] = sum;
    float s = x[0] + x[1], b = s - x[0];
    out[1] = (x[0] - (s - b)) + (x[1] - b);
}
