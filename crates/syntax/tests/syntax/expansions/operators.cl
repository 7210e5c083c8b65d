#define N 4
#define join(a, b) a ## b
#define expand_join(a, b) join(a, b)
join(float, N) expand_join(float, N) join(, x) join(y, ) join(,) join(<, <=) //= floatN float4 x y <<=
#define three(a, b, c) [a ## b ## c]
three(1,,3) three(,,) three(a b, c d, e f) //= [ 13 ] [ ] [ a bc de f ]
#define quote(x) #x
#define expand_quote(x) quote(x)
quote( a  +b "\n" ) quote() expand_quote(-N) //= "a +b \"\\n\"" "" "-4"
#define log(format, ...) printf(format, ## __VA_ARGS__)
log("a") log("b", N, (1, 2)) //= printf ( "a" ) printf ( "b" , 4 , ( 1 , 2 ) )
#define named(rest...) { rest }
named() named(1, 2) //= { } { 1 , 2 }
__LINE__ __COUNTER__ __COUNTER__ __FILE__ //= 14 0 1 "main.cl"
#line 100 "other.cl"
__LINE__ __FILE__ //= 100 "other.cl"
#pragma push_macro("N")
#undef N
N _Pragma("pop_macro(\"N\")") N //= N 4
spli\
ced ??( <: //= spliced [ [
#define optional(a, ...) (a __VA_OPT__(, (more),) __VA_ARGS__)
optional(1) optional(1, 2) //= ( 1 ) ( 1 , ( more ) , 2 )
