//! OpenCL images: their sizes and pixel formats.

use serde::{Deserialize, Serialize};

/// Whether it is an array or has three dimensions is for the kernel's parameter to say.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Image {
    /// Width, height and depth, 1 where there is none. An array's layers are its next dimension.
    pub size: [u32; 3],
    /// The value of `CL_RGBA` or the like.
    pub order: u32,
    /// The value of `CL_FLOAT` or the like.
    pub channel: u32,
}
