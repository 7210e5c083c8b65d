#ifdef DOUBLE //~ truncated-source: #endif
typedef double real;
