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
use clport_ir::{Scalar, TypeId};

const PAIR: TypeId = TypeId::vector(Scalar::U32, 2);

/// Whether the device has no arithmetic for it, even at another width.
fn is_emulated(target: &Target, scalar: Scalar) -> bool {
    match scalar {
        Scalar::F16 => true,
        Scalar::F64 => !(target.float64 && target.int64),
        Scalar::I64 | Scalar::U64 => !target.int64,
        _ => false,
    }
}
