// A ballot has a bit for each lane of a sub-group.

uint4 ballot_below(uint end) {
    uint4 count = (uint4)(end) - min((uint4)(end), (uint4)(0, 32, 64, 96));
    return select(((uint4)(1) << count) - 1, (uint4)(0xffffffffu), count >= 32);
}

uint4 ballot_of_lanes(uint first, uint end) {
    return ballot_below(end) & ~ballot_below(first);
}

int ballot_bit(uint4 ballot, uint lane) {
    uint2 pair = lane < 64 ? ballot.lo : ballot.hi;
    return ((lane & 32) == 0 ? pair.x : pair.y) >> (lane & 31) & 1;
}

uint ballot_count(uint4 ballot) {
    uint4 counts = popcount(ballot);
    return counts.x + counts.y + counts.z + counts.w;
}

// 128 if no bit is set.
uint ballot_first(uint4 ballot) {
    uint4 zeros = popcount(~ballot & (ballot - 1));
    uint high = zeros.z < 32 ? zeros.z : 32 + zeros.w;
    return zeros.x < 32 ? zeros.x : 32 + (zeros.y < 32 ? zeros.y : 32 + high);
}

uint ballot_last(uint4 ballot) {
    uint4 lasts = (uint4)(31, 63, 95, 127) - clz(ballot);
    return ballot.w != 0 ? lasts.w : ballot.z != 0 ? lasts.z : ballot.y != 0 ? lasts.y : lasts.x;
}

// The `size` bits from `first`, which is a multiple of that.
uint4 ballot_part(uint4 ballot, uint first, uint size) {
    if (first >= 64) ballot.lo = ballot.hi;
    if ((first & 32) != 0) ballot.x = ballot.y;
    ballot.x >>= first & 31;
    return ballot & ballot_below(size);
}
