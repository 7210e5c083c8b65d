//! The sizes and alignments that types have once they are WGSL.

use clport_ir::{Scalar, Type, TypeId, Types};

#[derive(Clone, Copy)]
pub struct Layout {
    pub size: u32,
    pub align: u32,
}

impl Layout {
    /// With narrow scalars widened to a word, and no attributes on members.
    pub fn of(types: &Types, ty: TypeId) -> Layout {
        match types[ty] {
            Type::Scalar(lane) | Type::Vector(lane, _) => {
                let (lane, lanes) = (lane.size().max(4), u32::from(ty.lanes()));
                Layout { size: lane * lanes, align: lane * lanes.next_power_of_two().min(4) }
            }
            Type::Array(element, len) => {
                let element = Layout::of(types, element);
                Layout { size: element.stride().saturating_mul(len.max(1)), ..element }
            }
            Type::Record(id) => {
                let mut whole = Layout { size: 0, align: 4 };
                for field in &types.records[id].fields {
                    let field = Layout::of(types, field.ty);
                    whole.size = round_up(whole.size, field.align).saturating_add(field.size);
                    whole.align = whole.align.max(field.align);
                }
                Layout { size: whole.stride().max(4), ..whole }
            }
            Type::Void | Type::Pointer(..) => Layout { size: 4, align: 4 },
        }
    }

    pub fn stride(self) -> u32 {
        round_up(self.size, self.align)
    }
}

fn round_up(size: u32, align: u32) -> u32 {
    size.checked_next_multiple_of(align).unwrap_or(u32::MAX)
}

/// Whether `@size` on its members is enough to give `ty` the layout that it has in C.
pub fn matches_c(types: &Types, ty: TypeId) -> bool {
    match types[ty] {
        Type::Scalar(lane) | Type::Vector(lane, _) => lane.size() >= Scalar::U32.size(),
        Type::Array(element, len) => len > 0 && matches_c(types, element),
        Type::Record(id) => {
            let record = &types.records[id];
            let aligned = |offset: u32, ty| offset.is_multiple_of(Layout::of(types, ty).align);
            !record.is_union
                && record.fields.first().is_some_and(|first| first.offset == 0)
                && aligned(record.size, ty)
                && record.fields.iter().all(|f| matches_c(types, f.ty) && aligned(f.offset, f.ty))
        }
        Type::Void | Type::Pointer(..) => false,
    }
}
