// The flag is polled, and `data` crosses a fence. `result` is only written, and stays plain.
__kernel void relay(volatile __global int *flag, __global float *data, __global float *result) {
    if (get_group_id(0) == 0) {
        data[0] = 2;
        mem_fence(CLK_GLOBAL_MEM_FENCE);
        *flag = 1;
    } else {
        while (*flag == 0) {}
        result[get_global_id(0)] = data[0];
    }
}
