__kernel void search(__global const char *text, int text_len,
                     __global const char *wanted,
                     __local char *pattern, int pattern_len,
                     __global char *marks)
{
    for (int i = get_local_id(0); i < pattern_len; i += get_local_size(0))
        pattern[i] = wanted[i];
    barrier(CLK_LOCAL_MEM_FENCE);

    int at = get_global_id(0);
    if (at >= text_len) return;
    bool found = at + pattern_len <= text_len;
    for (int i = 0; found && i < pattern_len; i++)
        found = text[at + i] == pattern[i];
    marks[at] = found ? '^' : '.';
}
