//! The native OpenCL engine of clport.
