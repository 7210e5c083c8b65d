#define self self + 1
#define ping pong
#define pong ping
self ping //= self + 1 ping
#define id(x) x
#define call(f) f(1)
id(id(self)) call(id) id //= self + 1 1 id
; id(id)(2) //= ; id ( 2 )
#define left(a) a * right
#define right(a) left(a)
left(2)(9) //= 2 * 9 * right
#define open id(
open 3) //= 3
#define EMPTY
#define later(f) f EMPTY
later(id)(4) id(later(id)(5)) //= id ( 4 ) id ( 5 )
id(
#ifdef EMPTY
    6 //= 6
#endif
)
ANSWER TWICE(a) //= ( 42 ) a a
#undef ANSWER
ANSWER //= ANSWER
