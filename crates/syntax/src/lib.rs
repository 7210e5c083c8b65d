//! The OpenCL C preprocessor and parser of clport.
