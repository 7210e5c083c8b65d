//! Types that WGSL lacks, in two steps. Before pointers are lowered, *operations* on them become calls
//! into the library, which may itself use pointers. Afterwards the *types* are replaced by WGSL's.

pub mod bitcasts;
pub mod chunks;
pub mod double;
pub mod floats;
pub mod long;
mod retype;
pub mod split;
pub mod words;

use crate::Target;
use clport_ir::{MathOp, Scalar, TypeId};

const PAIR: TypeId = TypeId::vector(Scalar::U32, 2);

/// Whether the device may get this wrong for a type that it has. lavapipe's `trunc` and `round` of a
/// `double` do nothing above 2^24, so only the hardware that is known to fuse is trusted with them.
fn is_distrusted(target: &Target, op: MathOp, scalar: Scalar) -> bool {
    let rounds = matches!(op, MathOp::Floor | MathOp::Ceil | MathOp::Trunc | MathOp::Rint);
    !target.fused_fma && (op == MathOp::Fma || rounds && scalar == Scalar::F64)
}
