float fused(float a, float b) { return a * b + 1; }

#pragma OPENCL FP_CONTRACT OFF
float kept(float a, float b, int n) {
    float sum = a * b + n * n + 2.0f * 3.0f;
    {
        #pragma OPENCL FP_CONTRACT DEFAULT
        sum += a * a;
    }
    sum *= b;
    return a * 0.5;
}

float still_kept(float a) { return a * a; }
