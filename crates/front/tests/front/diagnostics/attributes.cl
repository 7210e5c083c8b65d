void release(int *p);
typedef int shared_int __attribute__((address_space(3))); //~ unsupported: `address_space`
typedef union { int *a; uint *b; } __attribute__((__transparent_union__)) Either; //~ unsupported: `transparent_union`
int other(int x) __attribute__((weak, alias("first"))); //~ unsupported: `alias`
typedef int huge __attribute__((mode(TI))); //~ unsupported: `mode(TI)`
typedef int odd __attribute__((vector_size(10))); //~ type: no whole number
struct __attribute__((packed)) Later; //~ unsupported: ahead of the struct's definition
enum __attribute__((aligned(8))) Spaced { FIRST }; //~ unsupported: on an enum
struct __attribute__((pakced)) Typo { int a; }; //~ warning unsupported: did you mean `packed`
#pragma clang attribute push(__attribute__((overloadable)), apply_to = function) //~ unsupported: `#pragma clang attribute
#pragma options align=packed //~ unsupported: `#pragma options
#pragma OPENCL SELECT_ROUNDING_MODE rtz //~ unsupported: SELECT_ROUNDING_MODE
#pragma OPENCL FP_CONTRACT off //~ warning syntax: takes `ON`, `OFF` or `DEFAULT`
#pragma pack(3) //~ warning syntax: takes 1, 2, 4, 8 or 16

__attribute__((always_inline, xcl_pipeline_loop, vec_type_hint(float4)))
int first(__global int *p __attribute__((endian(host)))) {
    int held __attribute__((cleanup(release))) = 0; //~ unsupported: `cleanup`
    return (int __attribute__((mode(QI))))*p; //~ unsupported: a type that has no name
}
