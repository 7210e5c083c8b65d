// Releases and acquires. `in[0]` starts as 0, and is the flag.

TEST(hand_over_between_groups) {
    global atomic_int *flag = (global atomic_int *)in;
    if (g == 3) out[0] = 7, atomic_store_explicit(flag, 1, memory_order_release);
    if (g == 12 && atomic_load_explicit(flag, memory_order_acquire)) out[0] += 1;
    if (g) out[g] = 0;
} //= [8, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]

TEST(no_release) {
    global atomic_int *flag = (global atomic_int *)in;
    if (g == 3) out[0] = 7, atomic_store_explicit(flag, 1, memory_order_relaxed);
    if (g == 12 && atomic_load(flag)) out[1] = out[0]; //~ error data-race
}

TEST(no_acquire) {
    global atomic_int *flag = (global atomic_int *)in;
    if (g == 3) out[0] = 7, atomic_store(flag, 1);
    if (g == 12 && atomic_load_explicit(flag, memory_order_relaxed)) out[1] = out[0]; //~ error data-race
}

TEST(scope_of_a_group_holds_only_there) {
    global atomic_int *flag = (global atomic_int *)in;
    if (g == 3) out[0] = 7, atomic_store_explicit(flag, 1, memory_order_release, memory_scope_work_group);
    if (g == 4 && atomic_load(flag)) out[2] = out[0];
    if (g == 12 && atomic_load(flag)) out[1] = out[0]; //~ error data-race
}

TEST(acquire_too_narrow) {
    global atomic_int *flag = (global atomic_int *)in;
    if (g == 3) out[0] = 7, atomic_store(flag, 1);
    if (g == 12 && atomic_load_explicit(flag, memory_order_acquire, memory_scope_work_group))
        out[1] = out[0]; //~ error data-race
}

TEST(store_after_the_release) {
    global atomic_int *flag = (global atomic_int *)in;
    if (g == 3) atomic_store(flag, 1), out[0] = 7;
    if (g == 12 && atomic_load(flag)) out[1] = out[0]; //~ error data-race
}

TEST(a_release_is_of_one_item_unless_a_barrier_is_before_it) {
    global atomic_int *flag = (global atomic_int *)in;
    if (g == 1) out[0] = 7;
    barrier(CLK_GLOBAL_MEM_FENCE);
    if (g == 2) out[1] = 7;
    if (g == 3) atomic_store(flag, 1);
    if (g == 12) atomic_load(flag);
    barrier(CLK_GLOBAL_MEM_FENCE);
    if (g == 13) out[2] = out[0];
    if (g == 13) out[3] = out[1]; //~ error data-race
}

TEST(fences_around_relaxed_atomics) {
    if (l == 0) {
        out[g] = 1;
        atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_release, memory_scope_device);
        if (atomic_fetch_add_explicit((global atomic_int *)in, 1, memory_order_relaxed) == 1) {
            out[1] = out[0]; //~ error data-race
            atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_acquire, memory_scope_device);
            out[2] = out[0];
        }
    }
}

TEST(barrier_with_the_scope_of_the_device) {
    local int is_last;
    out[g] = 1;
    work_group_barrier(CLK_GLOBAL_MEM_FENCE, memory_scope_device);
    if (l == 0) is_last = atomic_fetch_add_explicit((global atomic_int *)in, 1, memory_order_relaxed);
    work_group_barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE, memory_scope_device);
    if (is_last) out[g] += out[l];
} //= [1, 1, 1, 1, 1, 1, 1, 1, 2, 2, 2, 2, 2, 2, 2, 2]

TEST(lock_for_every_item) {
    global atomic_flag *lock = (global atomic_flag *)in;
    for (bool is_done = false; !is_done;)
        if (!atomic_flag_test_and_set_explicit(lock, memory_order_acquire)) {
            out[g] = in[1]++;
            atomic_flag_clear_explicit(lock, memory_order_release);
            is_done = true;
        }
} //= [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16]

TEST(a_write_must_follow_every_reader) {
    global atomic_int *done = (global atomic_int *)in;
    if (g < 3) out[g] = in[1] + (g ? in[2] : 0);
    if (g < 2) atomic_fetch_add(done, 1);
    if (g == 0) out[4] = in[3], atomic_fetch_add(done, 1);
    if (g == 1) out[5] = in[3], atomic_fetch_add(done, 1);
    if (g == 9 && atomic_load(done) == 4) {
        in[3] = 0;
        in[2] = 0; //~ error data-race: work-item 2 of
    }
}

TEST(a_local_flag_orders_local_memory) {
    local atomic_int flag;
    local int data;
    if (l == 0) atomic_init(&flag, 0);
    SYNC;
    if (l == 1) data = out[g] = 5, atomic_store(&flag, 1);
    if (l == 2 && atomic_load(&flag)) {
        out[g] = data;
        out[g + 1] = out[g - 1]; //~ error data-race
    }
}

TEST(a_store_of_another_item_ends_what_was_released) {
    global atomic_int *flag = (global atomic_int *)in;
    if (g == 0) out[0] = 7, atomic_store(flag, 1);
    if (g == 1) atomic_fetch_add_explicit(flag, 1, memory_order_relaxed);
    if (g == 2 && atomic_load(flag) == 2) out[1] = out[0];
    if (g == 3) atomic_store_explicit(flag, 3, memory_order_relaxed);
    if (g == 4 && atomic_load(flag) == 3) out[2] = out[0]; //~ error data-race
}

TEST(an_atomic_load_races_only_with_a_plain_write) {
    out[g] = in[1] + atomic_load((global atomic_int *)in + 1);
    if (g == 9) in[2] = atomic_load((global atomic_int *)in + 3);
    if (g == 10) out[g] = atomic_load((global atomic_int *)in + 2); //~ error data-race
}

TEST(an_atomic_with_no_first_value) {
    local atomic_long sum;
    atomic_fetch_add(&sum, 1); //~ error uninitialized
    SYNC;
    out[g] = atomic_load(&sum);
}
