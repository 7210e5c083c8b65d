//! The wgpu engine of clport.
