int odd(int n);
int even(int n) { return n == 0 || odd(n - 1); } //~ type: `even` calls itself through `odd`
int odd(int n) { return n != 0 && even(n - 1); }
int factorial(int n) { return n ? n * factorial(n - 1) : 1; } //~ type: no recursion
int size(int n) { return sizeof(size(n)); }
