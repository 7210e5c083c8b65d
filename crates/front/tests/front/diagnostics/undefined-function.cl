int promised(int x);
int never_called(int x);
int user(int x) { return promised(x) + promised(1); } //~ undeclared: never defined
int silent(int x) { x++; } //~ warning type: never returns a value
