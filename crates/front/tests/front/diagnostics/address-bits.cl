typedef struct { size_t count; } Header;

__kernel void layout(__global Header *header) {} //~ warning address-bits: layout depends

__kernel void widths(__global ulong *out, uint n) {
    size_t id = get_global_id(0);
    out[id * 4 + 1] = id * n + get_local_id(0);
    out[id - 1] = (uint)id * 2654435761u >> 16;
    uint hash = id * 2654435761u;
    out[0] = id * 2654435761u; //~ warning address-bits: may not fit 32 bits
    out[1] = id * 1000003 % n; //~ warning address-bits: may not fit 32 bits
    out[2] = (long)(id - 1); //~ warning address-bits: wrap below zero
    out[3] = id >> 32; //~ warning address-bits: by 32 or more
    out[4] = sizeof(out); //~ warning address-bits: size of a pointer
    size_t basis = 0xcbf29ce484222325; //~ warning address-bits: may not fit 32 bits
}
