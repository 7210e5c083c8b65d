//! What the work-items of a sub-group do together. With `n` the kernel's size for them, the first `n`
//! work-items of a group, counted through x first, are a sub-group, and so on; the last may have fewer.
//! A work-item's place in its sub-group is its *lane*.

use crate::{Fences, Scalar};

/// Of a kernel that requires none. It is the same on every engine and device, so that no result
/// depends on where it was computed.
pub const USUAL_SIZE: u32 = 32;
/// Those that a kernel may require. A ballot has no room for more.
pub const SIZES: [u32; 8] = [1, 2, 4, 8, 16, 32, 64, 128];

/// Those work-items of a sub-group take part that reach the statement together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SubGroupOp {
    /// All of the sub-group must come here, or none. With no fence, that is all that it says.
    Barrier(Fences),
    /// All that take part must give the same `U32`. That is all that it says.
    Agree,
    /// From a `Bool` to a `uint4`, with a bit for each lane that takes part and gives true.
    Ballot,
    /// An `I32`, `U32` or `F32` as it is in the lane that a `U32` names. Any value, if that takes no part.
    Shuffle,
    /// Combines a scalar of 32 or 64 bits over some lanes, in any order.
    Fold(Combiner, Reach),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Combiner {
    Add,
    Mul,
    /// Of floats, these two drop a NaN.
    Min,
    Max,
    And,
    Or,
    Xor,
}

/// The lanes that a fold takes in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    All,
    /// Those up to and with this one.
    Inclusive,
    /// Those before this one.
    Exclusive,
    /// Those of the same run of so many, which is a power of two.
    Cluster(u32),
}

impl Combiner {
    pub const ALL: [Combiner; 7] =
        [Self::Add, Self::Mul, Self::Min, Self::Max, Self::And, Self::Or, Self::Xor];

    /// As it ends the name of a built-in.
    pub fn name(self) -> &'static str {
        ["add", "mul", "min", "max", "and", "or", "xor"][self as usize]
    }

    /// The bits that a fold starts from. An exclusive one gives them to its first lane, so there they are
    /// OpenCL's. Elsewhere they change no float, not even a NaN or the sign of a zero.
    pub fn start(self, scalar: Scalar, reach: Reach) -> u64 {
        let is_neutral = scalar.is_float() && reach != Reach::Exclusive;
        let either = |float: f64, integer: i128| match scalar.is_float() {
            true => scalar.bits_of(float),
            false => integer as u64 & scalar.mask(),
        };
        match self {
            Combiner::Add if is_neutral => scalar.bits_of(-0.0),
            Combiner::Min | Combiner::Max if is_neutral => scalar.bits_of(f64::NAN),
            Combiner::Add | Combiner::Or | Combiner::Xor => 0,
            Combiner::Mul => either(1.0, 1),
            Combiner::Min => either(f64::INFINITY, scalar.greatest()),
            Combiner::Max => either(f64::NEG_INFINITY, scalar.least()),
            Combiner::And => scalar.mask(),
        }
    }
}
