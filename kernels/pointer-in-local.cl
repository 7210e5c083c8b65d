// Each work-item finds one word; then they spell the initials backwards.
__kernel void initials(__global const char *text,
                       __global const int *starts,
                       __global char *letters)
{
    __global const char *__local word[8];
    int lid = get_local_id(0);
    word[lid] = text + starts[lid];
    barrier(CLK_LOCAL_MEM_FENCE);
    letters[lid] = word[7 - lid][0];
}
