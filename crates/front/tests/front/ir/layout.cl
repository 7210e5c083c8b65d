typedef struct { char tag; float3 position; short id; } Padded;
typedef struct __attribute__((packed)) { char tag; int value; Padded inner; } Packed;
typedef struct { char a; int b __attribute__((packed)); char c __attribute__((aligned(8))); } Mixed;
typedef struct { int kind; union { float real; uchar bytes[4]; }; } Tagged;
enum __attribute__((packed)) small { LOW, HIGH = 200 };

__constant Tagged items[] = { {1, {2.0f}}, [2] = {.bytes = "ab", .kind = 3}, 4, 5 };
__constant int grid[][2] = { 1, 2, {3}, [3 ... 4] = {7, 8}, [4][0] = 9 };
__constant char *__constant names[] = { "on", "on" + 1 };
__constant uint sizes[] = {
    sizeof(enum small), sizeof items / sizeof items[0], (size_t) & ((Packed *)0)->inner.id,
    __builtin_offsetof(Mixed, c), vec_step(float3), grid[4][0], HIGH,
};
