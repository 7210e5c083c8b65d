// A double as two words, the low one first. These masks are for the high one.
#define SIGN 0x80000000u
#define INFINITE 0x7ff00000u
#define NOT_A_NUMBER 0x7ff80000u
#define MAGNITUDE(words) ((words) & (uint2)(~0u, ~SIGN))
#define FIELD(words) ((int)((words).y >> 20 & 0x7ffu))
#define IS_ZERO(words) (((words).x | (words).y) == 0u)
