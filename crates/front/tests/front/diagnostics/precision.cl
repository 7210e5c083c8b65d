float exact(float x) { return x * 0.5; }
float compared(float x) { return x < 0.1 ? 0.0 : x; }
float compound(float x) { return x /= 3.0; }
float folded(float x) { return 2.0 / 3.0; }
double meant(double x) { return x * 0.1; }
float inexact(float x) { return x * 0.1; } //~ warning precision: write `0.5f`
float twice(float x) { return x * 0.5 + 1.0; } //~ warning precision: `twice`
int rounded(float x) { return x + 0.5; } //~ warning precision: `rounded`
float cast(float x) { return (double)x * 0.1; }
float passed(float x) { return meant(x + 0.1); }
float library(float x) { return exp(x * 2.0); } //~ warning precision: `library`
