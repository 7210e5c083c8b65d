//! A set of launches that one shader serves, for a host that has no compiler to fit a shader to each.

/// The work-items that one invocation stands for, where a group of any size is too large for the device.
pub const GANG: u32 = 4;
/// Below this, an id is also an `int`, which spares most comparisons of `size_t` their high word.
const LAST_USUAL_ID: u32 = i32::MAX as u32 - 1;

#[derive(Clone, Debug)]
pub struct Family {
    pub group: Group,
    pub pooled: Pooled,
    /// The pointers that the kernel must be able to tell from null.
    pub nullable: Vec<usize>,
    /// Images are textures, and not buffers.
    pub has_textures: bool,
    /// The local size need not divide the global size.
    pub takes_remainders: bool,
    /// It is tuned for launches of so many work-items, and takes no smaller one.
    pub least_items: Option<u128>,
    /// It gives up speed to take the greatest ids, and the longest `__local` arrays.
    pub is_last_resort: bool,
}

/// How the device's groups are shaped.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Group {
    /// As the runner likes, since the kernel cannot tell. Invocations past the range do nothing.
    Free,
    /// The kernel cannot tell, and this size divides the global size.
    Tiled([u32; 3]),
    /// The local size, as `override`s.
    Local,
    /// The same, with a [`GANG`] of work-items to each invocation.
    Ganged,
    /// The local size, which is this.
    Fixed([u32; 3]),
}

/// The parameters that share one binding, each from a start that the host gives. They may overlap.
#[derive(Clone, Debug, PartialEq)]
pub enum Pooled {
    /// These, and as many more as the device has no bindings for.
    These(Vec<usize>),
    All,
}

impl Family {
    pub fn last_id(&self) -> u32 {
        if self.is_last_resort { u32::MAX } else { LAST_USUAL_ID }
    }

    /// The local size of every launch, if the shader relies on one.
    pub fn local(&self) -> Option<[u32; 3]> {
        if let Group::Fixed(size) = self.group { Some(size) } else { None }
    }
}
