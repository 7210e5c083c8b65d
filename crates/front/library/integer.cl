// The upper halves of products. Each size keeps to its own arithmetic, because the 32-bit ones are
// what stands in for 64-bit integers on a device without them.

#define PRODUCTS(word, signed_word, U, I, HALF, LEAST, GREATEST) \
    word mul_hi_##U(word x, word y) { \
        word mask = ((word)1 << HALF) - 1; \
        word lower = (x >> HALF) * (y & mask) + ((x & mask) * (y & mask) >> HALF); \
        word middle = (x & mask) * (y >> HALF) + (lower & mask); \
        return (x >> HALF) * (y >> HALF) + (lower >> HALF) + (middle >> HALF); \
    } \
    signed_word mul_hi_##I(signed_word x, signed_word y) { \
        return (signed_word)mul_hi_##U(x, y) - (x < 0 ? y : 0) - (y < 0 ? x : 0); \
    } \
    word mad_sat_##U(word a, word b, word c) { \
        return mul_hi_##U(a, b) == 0 ? add_sat(a * b, c) : ~(word)0; \
    } \
    signed_word mad_sat_##I(signed_word a, signed_word b, signed_word c) { \
        signed_word low = a * b + c; \
        signed_word high = mul_hi_##I(a, b) + ((word)low < (word)c) - (c < 0); \
        if (high == low >> (2 * HALF - 1)) return low; \
        return high < 0 ? LEAST : GREATEST; \
    }

PRODUCTS(uint, int, u32, i32, 16, INT_MIN, INT_MAX)
PRODUCTS(ulong, long, u64, i64, 32, LONG_MIN, LONG_MAX)
