//! The checking OpenCL interpreter of clport.
