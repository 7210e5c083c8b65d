TEST(a_variable) {
    int sum;
    for (int i = 0; i < 3; i++)
        sum += i; //~ error uninitialized: work-item 0 reads `sum`, which was never set
    out[g] = sum;
}

TEST(a_variable_that_only_some_set) {
    int x;
    if (l != 5) x = 1;
    int y = x + 1; //~ error uninitialized: work-item 5 reads `x`, which was never set, and the value decides a branch (the first of 2)
    if (y > 0) out[g] = 1;
}

TEST(unset_again_on_each_pass) {
    for (int i = 0; i < 2; i++) {
        int x;
        if (i == 0) x = 1;
        out[g] = x; //~ error uninitialized
    }
}

TEST(an_index) {
    int a[4];
    a[0] = 0;
    out[g] = in[a[l % 2]]; //~ error uninitialized: `a[1]`, which was never set, and the value goes into an address
}

TEST(the_first_read_is_named_after_copies) {
    local int a[9], b[8];
    a[l] = g;
    SYNC;
    b[l] = a[l + 1]; //~ error uninitialized: work-item 7 reads `a[8]`
    SYNC;
    out[g] = b[7 - l];
}

TEST(local_memory_of_an_earlier_group) {
    local int t[8];
    if (g < 8) t[l] = 1;
    SYNC;
    out[g] = t[7 - l]; //~ error uninitialized: work-item 8
}

typedef struct { int id; float4 position; } Body;
TEST(a_field) {
    local Body bodies[8];
    bodies[l].id = 1;
    bodies[l].position.xyz = 0;
    Body mine = bodies[l]; //~ error uninitialized: `bodies[0].position.w`
    out[g] = mine.id + mine.position.w;
}

TEST(through_a_built_in) {
    float x;
    out[g] = sinpi(x); //~ error uninitialized: `x`
}

TEST(part_of_a_vector_is_stored) {
    int2 v;
    v.x = 1;
    if (g < 8) ((global int2 *)out)[g] = v; //~ warning uninitialized: `v.y`
}

TEST(a_global_counter) {
    atomic_inc(out); //~ error uninitialized: `out[0]`
}

TEST(printed) {
    int x;
    if (g == 0) printf("%d\n", x); //~ error uninitialized: is printed
    out[g] = 0;
}

TEST(part_of_a_vector_goes_through_vstore) {
    int2 v, none;
    v.x = 1;
    if (g < 4) vstore2(v, g, out); //~ warning uninitialized: `v.y`
    if (g < 4) vstore2(none, g + 4, out); //~ error uninitialized: `none.x`
}
