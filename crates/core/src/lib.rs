//! Translate OpenCL C to WGSL, run it and check it.
