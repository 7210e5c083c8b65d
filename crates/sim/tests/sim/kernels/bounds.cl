TEST(before_and_after) {
    int before = in[g - 1]; //~ error out-of-bounds: work-item 0 reads `in[-1]`, before the start
    out[g + 2] = before; //~ error out-of-bounds: work-item 14 writes `out[16]`, but `out` has 16 elements (the first of 2)
}

TEST(a_tile) {
    local int tile[2][4];
    tile[l / 4 + 1][l % 4] = 1; //~ error out-of-bounds: `tile[2][0]`, but `tile` has 2 by 4 elements
    SYNC;
    out[g] = tile[1][0];
}

TEST(into_the_next_row) {
    local int tile[2][4];
    tile[l / 4][l % 4] = 1;
    SYNC;
    out[g] = tile[l / 8][l]; //~ warning out-of-bounds: work-item 4 uses index 4
}

TEST(a_private_array) {
    int a[4] = {0};
    out[g] = a[l]; //~ error out-of-bounds: `a[4]`
}

constant int table[3] = {1, 2, 3};
TEST(a_table) {
    out[g] = table[l % 4]; //~ error out-of-bounds: `table[3]`
}

TEST(a_vector_over_the_end) {
    out[g] = vload4(0, in + g).x; //~ error out-of-bounds
}

TEST(a_null_pointer) {
    global int *p = g == 3 ? 0 : in;
    out[g] = p[g]; //~ error out-of-bounds: work-item 3 reads through a null pointer
}
