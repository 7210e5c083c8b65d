int cases(int n, char c) {
    switch (c) {
    case 'a':
    case 'b': n++; break;
    case 'c': n *= 2;
    case 'd': return n;
    }
    switch (n & 3) {
        int spare;
    case 3: spare = 1;
    default: n--;
    case 2: n += 2;
    case 1: spare = n;
    }
    return n;
}
