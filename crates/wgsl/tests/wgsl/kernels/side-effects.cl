int note(int *log, int digit, int value) { *log = *log * 10 + digit; return value; }

__kernel void effects(__global int *out, __global int *count, __global const int *three)
{
    int i = get_global_id(0), a = 0, b = 0, log = 0;
    __global int *o = out + 5 * i;
    o[0] = (i & 1) ? a++ : ++b;
    o[2] = (note(&log, 1, i & 2) && note(&log, 2, i & 4)) || note(&log, 3, i & 1);
    o[1] = log;
    o[3] = (a += 2, b += a, a * b);
    (void)(i > 4 && atomic_inc(count));
    o[4] = i < 3 ? three[i] : -1;
}
