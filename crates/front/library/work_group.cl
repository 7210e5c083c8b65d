// Reductions and scans over a work-group, `room` work-items at a time.

#define TOTAL 0
#define INCLUSIVE 1

#define SCAN(T, name, combine) \
    T name(__local T *sums, uint room, T x, T identity, int wanted) { \
        uint count = (uint)get_local_size(0) * (uint)get_local_size(1) * (uint)get_local_size(2); \
        T carry = identity, result = identity; \
        for (uint first = 0; first < count; first += room) { \
            uint at = (uint)get_local_linear_id() - first, end = min(count - first, room); \
            T sum = at == 0 && first > 0 ? combine(carry, x) : x; \
            if (at < end) sums[at] = sum; \
            barrier(CLK_LOCAL_MEM_FENCE); \
            for (uint gap = 1; gap < end; gap *= 2) { \
                if (at < end && at >= gap) sum = combine(sums[at - gap], sum); \
                barrier(CLK_LOCAL_MEM_FENCE); \
                if (at < end) sums[at] = sum; \
                barrier(CLK_LOCAL_MEM_FENCE); \
            } \
            if (at < end) result = wanted == INCLUSIVE ? sum : at > 0 ? sums[at - 1] : carry; \
            carry = sums[end - 1]; \
            barrier(CLK_LOCAL_MEM_FENCE); \
        } \
        return wanted == TOTAL ? carry : result; \
    }

#define ADD(a, b) ((a) + (b))

#define SCANS(T, suffix, least, greatest) \
    SCAN(T, work_group_add_##suffix, ADD) \
    SCAN(T, work_group_min_##suffix, least) \
    SCAN(T, work_group_max_##suffix, greatest)

SCANS(int, i32, min, max)
SCANS(uint, u32, min, max)
SCANS(long, i64, min, max)
SCANS(ulong, u64, min, max)
SCANS(float, f32, fmin, fmax)
SCANS(double, f64, fmin, fmax)
