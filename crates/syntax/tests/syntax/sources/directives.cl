#define TWO(a, b) a + b
#define SIZE 1
#define SIZE 2 //~ syntax: defined again
#define TYPED(int x) x //~ syntax: parameters have no types
#define UNROLL(n) #pragma unroll //~ syntax: _Pragma
#if 1.5 //~ syntax: integers only
#endif
#endif //~ syntax: has no `#if`
#error it can't be //~ syntax: it can't be
#define JOIN(a, b) a ## b
constant int x = TWO(1); //~ syntax: takes 2 arguments
constant int y = JOIN(1, +) 2; //~ syntax: one token
