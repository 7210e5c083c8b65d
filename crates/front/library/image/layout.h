// An image is a header of eight words and then its pixels; see `clport_ir::image`.

// A shader has a copy of a function for each image that it is given, so those that take one are short.
typedef __global uint *pixels_t;

#define ORDER(image) image[3]
#define TYPE(image) image[4]
#define FIRST_WORD 8

// In place of a pixel's index, for the border.
#define OUTSIDE (-1)
