// An image is a header of eight words and then its pixels; see `clport_ir::image`.

typedef __global uint *pixels_t;

#define SIZE(image) as_int3((uint3)(image[0], image[1], image[2]))
#define ORDER(image) image[3]
#define TYPE(image) image[4]
#define FIRST_WORD 8

// In place of a pixel's index, for the border.
#define OUTSIDE (-1)
