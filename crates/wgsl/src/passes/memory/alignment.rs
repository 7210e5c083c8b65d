//! OpenCL C requires a pointer to be aligned for the type that is accessed through it, and `sim` reports
//! one that is not. So a pointer that moved by bytes reaches whole words again once it is cast.
//!
//! ```text
//! *(global float *)(bytes + at) = x;   →   bytes[at >> 2] = x;
//! ```
//! A pointer that moves by words needs no such promise, and is right wherever it points.

use super::offset::{Offset, Term, gcd};
use super::pointees::Target;
use super::pointer::{Address, Origin};
use super::rewrite::Rewriter;
use crate::Content;
use crate::unit::Home;
use clport_ir::*;

/// No type of WGSL needs more.
const WIDEST: u32 = 16;

/// The most that may be assumed of any pointer. The IR does not say which ones have a loosely aligned
/// `typedef`, or came from a packed member.
pub fn most_assumed(module: &Module) -> u32 {
    let types = &module.types;
    let packed = types.records.iter().flat_map(|(_, record)| {
        let placed = |field: &Field| gcd(field.offset.into(), record.align.max(1).into()) as u32;
        record
            .fields
            .iter()
            .filter_map(move |it| Some(placed(it)).filter(|&at| at < types.align(it.ty)))
    });
    packed.chain(module.loosest_alignment).fold(WIDEST, u32::min)
}

impl Rewriter<'_> {
    /// A `ty` is accessed at `address`.
    pub fn aligned_for(&self, mut address: Address, ty: TypeId) -> Address {
        let align = self.unit.module.types.align(ty).min(self.most_alignment);
        let original = self.facts.instances[self.instance].function;
        // `sim` does not check the library.
        if align == 1 || self.unit.module.functions[original].library {
            return address;
        }
        let is_finer = |step: u32| (1..align.min(4)).contains(&step);
        match &address.origin {
            Origin::Object(target) => {
                if self.starts_aligned(*target)
                    && address.offset.terms.iter().any(|term| is_finer(term.scale))
                {
                    address.offset = as_multiple(address.offset, align);
                }
                address
            }
            Origin::Flat(_, pointees) => {
                let mut pointees = pointees.clone().moved(&address.offset);
                if !is_finer(1 << pointees.stride.trailing_zeros().min(2))
                    || !pointees.targets.iter().all(|&target| self.starts_aligned(target))
                {
                    return address;
                }
                (pointees.stride, pointees.residue) = (align, 0);
                Address {
                    origin: Origin::Flat(self.flatten(address), pointees),
                    offset: Offset::at(0),
                }
            }
        }
    }

    /// Whether its offsets have the low bits that they have in the source, and fit an `int`.
    fn starts_aligned(&self, target: Target) -> bool {
        let home = target.global().and_then(|id| self.unit.homes.get(&id));
        let Some(Home::Storage { content, bytes }) = home else { return true };
        let holds_arguments = match content {
            Content::Buffer { .. } => true,
            Content::Pool { parts, .. } => !parts.is_empty(),
            _ => false,
        };
        holds_arguments && bytes.is_none_or(|bytes| bytes <= i32::MAX as u64)
    }
}

/// The terms that are not known to be multiples of `align` become one that is.
fn as_multiple(mut offset: Offset, align: u32) -> Offset {
    let is_loose = |term: &mut Term<Expr>| !term.step().is_multiple_of(align.into());
    let terms: Vec<_> = offset.terms.extract_if(.., is_loose).collect();
    if terms.is_empty() {
        return offset;
    }
    let constant = offset.constant % i64::from(align);
    // With a sign, since this part alone may be a step back.
    let index = Offset { terms, constant }.in_units(1).convert(TypeId::I32);
    offset.terms.insert(0, Term { index, scale: 1, factor: align, count: None });
    offset.plus(-constant)
}
