void wait(void) {
    SYNC; //~ error barrier-divergence: only 3 of the 8 work-items of group 0
}
TEST(a_barrier_in_a_helper) {
    if (l < 3) wait();
    out[g] = 0;
}

TEST(a_barrier_passed_unequally_often) {
    for (int i = l; i < 12; i += 8)
        SYNC; //~ error barrier-divergence: only 4 of the 8
    out[g] = 0;
}

TEST(nothing_is_stored) { //~ warning never-written: `out`
    int result = in[g];
}

TEST(results_left_in_local_memory) {
    local int t[8];
    t[l] = out[g] = 1; //~ warning local-never-read: `t`
}

TEST(local_id_for_global) {
    out[g] = in[l]; //~ warning same-elements: every group reads the same 8 of 16 elements of `in`
}
