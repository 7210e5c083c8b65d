// Each work-item works out from `x` what a sub-group function must give it, and stores the line of the
// last check that failed, or 0. In `check`, `x` starts at the sub-group's first work-item.

#define CHECK(holds) if (!(holds)) wrong = __LINE__

#define AT_SIZE(size) \
    __attribute__((intel_reqd_sub_group_size(size))) \
    __kernel void at_##size(__global const int *x, __global int *wrong) { \
        uint items = get_local_size(0) * get_local_size(1) * get_local_size(2); \
        uint own = get_local_linear_id(), first = own / size * size; \
        uint start = get_group_id(0) * items; \
        wrong[start + own] = check(x + start + first, own - first, min(items - first, size##u), size); \
    }
