//! OpenCL C's rules and built-ins, lowered to clport's IR.
