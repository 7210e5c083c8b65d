//! Port OpenCL C kernels to WebGPU, checked against native OpenCL.
fn main() {}
