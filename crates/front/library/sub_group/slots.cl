// Ballots and shuffles through local memory, for the back end. Each work-item has a slot, which is
// zero between calls, so one that takes no part has no vote.

void clear_slot(__local uint *slots) {
    slots[(uint)get_local_linear_id()] = 0;
}

uint4 ballot_in_slots(__local uint *slots, uint vote) {
    uint own = get_local_linear_id(), first = own - get_sub_group_local_id();
    slots[own] = vote;
    barrier(CLK_LOCAL_MEM_FENCE);
    uint4 ballot = 0;
    for (uint lane = 0, size = get_sub_group_size(); lane < size; lane++)
        ballot[lane / 32] |= slots[first + lane] << lane % 32;
    barrier(CLK_LOCAL_MEM_FENCE);
    slots[own] = 0;
    return ballot;
}

uint shuffle_in_slots(__local uint *slots, uint x, uint lane) {
    uint own = get_local_linear_id(), first = own - get_sub_group_local_id();
    slots[own] = x;
    barrier(CLK_LOCAL_MEM_FENCE);
    uint theirs = slots[first + min(lane, get_sub_group_size() - 1)];
    barrier(CLK_LOCAL_MEM_FENCE);
    slots[own] = 0;
    return theirs;
}
