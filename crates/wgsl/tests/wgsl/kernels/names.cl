int fn(int let, int var) { return let * 10 + var; }
int bitcast(int f32) { return f32 + 1; }

__kernel void loop(__global const int *storage, __global int *array, __local int *workgroup, int override)
{
    int i32 = get_local_id(0), u32 = 3, vec4 = 4, _ = 5, self = 6;
    workgroup[i32] = storage[i32];
    barrier(CLK_LOCAL_MEM_FENCE);
    int workgroupBarrier = workgroup[3 - i32], alias = fn(u32, vec4), ptr = bitcast(_);
    int discard = alias + ptr, continuing = self * override, target = discard - continuing;
    array[i32] = workgroupBarrier * 1000 + target;
}
