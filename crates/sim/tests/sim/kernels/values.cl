int collatz(int n) {
    for (int steps = 0;; steps++) {
        if (n <= 1) return steps;
        n = n & 1 ? 3 * n + 1 : n / 2;
    }
}
TEST(returns_from_a_loop) {
    out[g] = collatz(g) * 100 + collatz(g / 4);
} //= [0, 0, 100, 700, 200, 500, 800, 1600, 301, 1901, 601, 1401, 907, 907, 1707, 1707]

TEST(break_and_continue_around_a_switch) {
    int sum = 0;
    for (int i = 0; i < g; i++) {
        switch ((i + l) % 4) {
        case 0: continue;
        case 1: sum += 10;
        case 2: sum += 1; break;
        default: sum += 100;
        }
        if (sum > 200) break;
    }
    out[g] = sum;
} //= [0, 11, 101, 111, 112, 123, 213, 212, 224, 224, 213, 212, 224, 224, 213, 212]

TEST(a_variable_that_only_some_change) {
    int x = 7, y = x;
    if (l & 1) x = 9;
    if (l > 5) y++;
    int2 v = (int2)(x, y);
    if (l == 3) v = v.yx;
    out[g] = v.x * 10 + v.y;
} //= [77, 97, 77, 79, 77, 97, 78, 98, 77, 97, 77, 79, 77, 97, 78, 98]

typedef struct { int a; short b[2]; } Pair;
Pair flip(Pair p) { return (Pair){p.b[0], {p.a}}; }
TEST(records_by_value) {
    Pair p = {g, {1, 2}}, q = l & 1 ? flip(p) : flip(flip(p));
    out[g] = q.a * 100 + q.b[0] + q.b[1];
} //= [1, 101, 201, 103, 401, 105, 601, 107, 801, 109, 1001, 111, 1201, 113, 1401, 115]

constant int low[2] = {1, 2}, high[3] = {10, 20, 30};
constant int *constant tables[2] = {low, &high[1]};
TEST(pointers_in_memory_and_as_integers) {
    global int *local kept[8];
    kept[l] = (global int *)((size_t)in + 4 * g);
    SYNC;
    out[g] = (kept[l ^ 1] - in) * 100 + tables[l & 1][l / 4];
} //= [101, 20, 301, 220, 502, 430, 702, 630, 901, 820, 1101, 1020, 1302, 1230, 1502, 1430]

TEST(bytes_of_a_word) {
    uchar4 bytes = as_uchar4(g * 0x01010101 + 0x03020100);
    out[g] = as_short2(bytes.wzyx).y - bytes.x * 256;
    ((global char *)out)[4 * g + 1] = 1;
} //= [257, 258, 259, 260, 261, 262, 263, 264, 265, 266, 267, 268, 269, 270, 271, 272]
