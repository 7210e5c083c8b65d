int next(int *p) { return ++*p; }

int order(__global int *data, int i, int untouched) {
    int sum = untouched + i + next(&i);
    data[data[0]] += 2;
    sum = data[1] = data[2] + 1;
    int chosen = i > 0 && next(&i) ? next(&i) : 3;
    while (next(&i) < 9)
        data[sum++] = data[chosen--];
    do sum++; while (next(&i) < 20);
    return ({ int twice = sum * 2; twice + 1; });
}
