TEST(output_partly_written_and_read_back) {
    if (g < 3) {
        out[g] = 2;
        out[g] *= in[g];
    }
}

TEST(in_place_through_a_tile) {
    local int t[8];
    t[l] = in[g];
    SYNC;
    in[g ^ 7] = t[l];
    out[g] = 0;
}

TEST(global_exchange_within_a_group) {
    in[g] *= 2;
    barrier(CLK_GLOBAL_MEM_FENCE);
    out[g] = in[g ^ 1];
}

TEST(atomics_between_barriers) {
    local int count;
    if (l == 0) count = 0;
    SYNC;
    atomic_inc(&count);
    SYNC;
    out[g] = count;
    SYNC;
    if (l == 0) atomic_add(in, count);
}

int swap(volatile global int *p, int old, int new) { return atomic_cmpxchg(p, old, new); }
TEST(swap_loop_through_a_wrapper) {
    int old = in[0];
    while (swap(in, old, old + 1) != old) old = in[0];
    out[g] = 0;
}

TEST(look_before_an_atomic_maximum) {
    if (g > in[0]) atomic_max(in, g);
    out[g] = 0;
}

TEST(exchange_sets_unset_memory) {
    atomic_xchg(out + g, 1);
    atomic_add(out + g, 1);
}

TEST(unset_bits_masked_away) {
    int x, y;
    x = x & ~0xff | l;
    out[g] = (x & 0xf) + (y & 0) + y * 0 + (y | -1) + (x << 24) + (uchar)x;
}

TEST(unset_arm_not_chosen) {
    int x;
    float4 v;
    v.x = 1;
    if (l < 4) x = 1;
    out[g] = (l < 4 ? x : 0) + select(x, 0, l >= 4) + (l < 4 && x > 0) + bitselect(x, 0, -1);
    out[g] += select(v, (float4)(0), (int4)(0, -1, -1, -1)).w;
}

TEST(unused_lanes_through_built_ins) {
    float4 v;
    v.xy = 0.5f;
    out[g] = convert_int4_sat(sinpi(v) + fmax(v, 1.0f) + sin(v) + sign(v) + ldexp(v, 2)).y;
}

TEST(unset_data_moved_and_never_used) {
    local int a[8], b[8];
    int mine[2];
    if (l < 4) a[l] = l;
    SYNC;
    mine[0] = a[7 - l] + 1;
    b[l] = mine[0];
    SYNC;
    out[g] = b[4 + l / 2];
}

typedef struct { char tag; int value; } Item;
typedef union { char small; int large; } Either;
TEST(padding_and_unions_reach_global_memory) {
    Item item;
    item.tag = item.value = 1;
    Either either;
    either.small = 1;
    if (g < 2) ((global Item *)out)[g] = item;
    if (g == 4) ((global Either *)out)[g] = either;
    if (g == 5) ((global int3 *)out)[2] = (int3)(1);
}

TEST(guarded_by_a_short_circuit) {
    out[g] = g + 4 < 16 && in[g + 4] > 5 ? in[g + 4] : 0;
}

TEST(pointers_may_stray_and_rows_be_flattened) {
    local int t[2][4];
    local int *past = &t[1][4];
    t[0][l] = g;
    SYNC;
    out[g] = past[-1 - l] + (in - 100)[100 + g];
}

TEST(parameters_that_all_read_alike) {
    out[g] = in[0] + in[3];
}

TEST(barriers_under_a_condition_of_the_group) {
    for (int i = 0; i < in[get_group_id(0)] + 1; i++) {
        for (int j = 0; j < l; j++)
            if (j == 3) break;
        if (get_group_id(0) == 1) SYNC;
    }
    out[g] = 0;
}

TEST(a_barrier_in_a_loop_made_of_gotos) {
    int i = 0;
again:
    if (l & 1) goto odd;
    i += 2;
    goto meet;
odd:
    i++;
    if (i & 1) goto odd;
meet:
    SYNC;
    if (i < 6) goto again;
    out[g] = i;
}

TEST(copies_in_and_out) {
    local int t[8];
    event_t done = async_work_group_copy(t, in + g - l, 8, 0);
    wait_group_events(1, &done);
    t[l] += work_group_reduce_add(t[l]);
    SYNC;
    done = async_work_group_copy(out + g - l, t, 8, 0);
    wait_group_events(1, &done);
}
