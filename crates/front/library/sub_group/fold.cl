// Reductions and scans for the back end. `start` is what a fold over no lanes gives.

#define TOTAL 0
#define INCLUSIVE 1

// The first lane that is present in the run of `length` from `start`, or else `otherwise`.
uint first_present(uint4 present, uint start, uint length, uint otherwise) {
    uint2 pair = start < 64 ? present.lo : present.hi;
    uint word = ((start & 32) == 0 ? pair.x : pair.y) >> (start & 31);
    uint skipped = word != 0 ? popcount(~word & (word - 1)) : 32 + popcount(~pair.y & (pair.y - 1));
    return skipped < length ? start + skipped : otherwise;
}

// Runs of 1, 2, 4… lanes are joined in pairs, and each lane that takes part keeps the total of its run.
#define BY_SHUFFLES(T, name, combine) \
    T name(T x, T start, uint cluster, int wanted) { \
        uint4 present = sub_group_ballot(1); \
        uint lane = get_sub_group_local_id(); \
        T total = x, before = start; \
        for (uint length = 1; length < cluster; length *= 2) { \
            uint partner = first_present(present, (lane ^ length) & -length, length, lane); \
            T other = sub_group_shuffle(total, partner); \
            if (partner != lane) total = combine(total, other); \
            if (partner < lane && wanted != TOTAL) before = combine(other, before); \
        } \
        return wanted == TOTAL ? total : wanted == INCLUSIVE ? combine(before, x) : before; \
    }

// See slots.cl. A lane that takes no part leaves zero in its slot, which stands for `start`.
#define IN_SLOTS(T, name, combine) \
    T name(__local uint *slots, T x, T start, uint cluster, int wanted) { \
        uint own = get_local_linear_id(), first = own - own % cluster; \
        uint items = (uint)get_local_size(0) * (uint)get_local_size(1) * (uint)get_local_size(2); \
        uint end = wanted == TOTAL ? min(first + cluster, items) : wanted == INCLUSIVE ? own + 1 : own; \
        slots[own] = as_uint(x) ^ as_uint(start); \
        barrier(CLK_LOCAL_MEM_FENCE); \
        T total = start; \
        for (uint at = first; at < end; at++) total = combine(total, as_##T(slots[at] ^ as_uint(start))); \
        barrier(CLK_LOCAL_MEM_FENCE); \
        slots[own] = 0; \
        return total; \
    }

#define ADD(a, b) ((a) + (b))
#define MUL(a, b) ((a) * (b))
#define AND(a, b) ((a) & (b))
#define OR(a, b) ((a) | (b))
#define XOR(a, b) ((a) ^ (b))

#define FOLDS(WAY, T, suffix, least, greatest) \
    WAY(T, sub_group_add_##suffix, ADD) \
    WAY(T, sub_group_mul_##suffix, MUL) \
    WAY(T, sub_group_min_##suffix, least) \
    WAY(T, sub_group_max_##suffix, greatest)

#define INTEGER_FOLDS(WAY, T, suffix) \
    FOLDS(WAY, T, suffix, min, max) \
    WAY(T, sub_group_and_##suffix, AND) \
    WAY(T, sub_group_or_##suffix, OR) \
    WAY(T, sub_group_xor_##suffix, XOR)

INTEGER_FOLDS(BY_SHUFFLES, int, i32)
INTEGER_FOLDS(BY_SHUFFLES, uint, u32)
INTEGER_FOLDS(BY_SHUFFLES, long, i64)
INTEGER_FOLDS(BY_SHUFFLES, ulong, u64)
FOLDS(BY_SHUFFLES, float, f32, fmin, fmax)
FOLDS(BY_SHUFFLES, double, f64, fmin, fmax)

INTEGER_FOLDS(IN_SLOTS, int, i32_in_slots)
INTEGER_FOLDS(IN_SLOTS, uint, u32_in_slots)
FOLDS(IN_SLOTS, float, f32_in_slots, fmin, fmax)
