//! Types that WGSL lacks, in two steps. Before pointers are lowered, *operations* on them become calls
//! into the library, which may itself use pointers. Afterwards the *types* are replaced by WGSL's.

pub mod bitcasts;
pub mod chunks;
pub mod double;
pub mod floats;
pub mod fma;
pub mod long;
mod retype;
pub mod split;
pub mod words;

use crate::Target;
use clport_ir::{MathOp, Scalar, TypeId};

pub const PAIR: TypeId = TypeId::vector(Scalar::U32, 2);

/// Whether the device may get this wrong for a type that it has.
fn is_distrusted(target: &Target, op: MathOp, scalar: Scalar) -> bool {
    match op {
        MathOp::Fma => !target.fused_fma,
        MathOp::Floor | MathOp::Ceil | MathOp::Trunc | MathOp::Rint => {
            scalar == Scalar::F64 && target.misrounds_doubles
        }
        _ => false,
    }
}
