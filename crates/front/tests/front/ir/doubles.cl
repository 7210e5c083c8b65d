void doubles(__global float *out, float x, float y, short s) {
    out[0] = x * 0.5;
    out[1] = -(1.0 / x);
    out[2] = x > 0.1 ? 0.3 : s - 1.0;
    out[3] = 0.7 >= y;
    out[4] = x * 0.1;
    out[5] = x * 0.5 + y;
    out[6] = x == 0.1;
}
