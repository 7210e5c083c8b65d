#define TWO 2
#define HAS_TWO defined(TWO)
#if TWO * 3 == 6 && HAS_TWO && !defined THREE && unknown == 0 && true
a //= a
#endif
#if -1 < 0u || 0 && 1 / 0 || (1 ? -1 : 0u) < 0
it's skipped
/* whatever
#else
it holds */
#  if 1 +
#  endif
#elif -1 >> 70 == -1 && 0x7fffffffffffffff + 1 < 0 && 'a' == 97 && 010 == 8
b //= b
#elif 1 / 0
#else
c
#endif
#if __has_include("main.cl") && !__has_include(<none.h>) && __has_attribute(packed)
d //= d
#endif
