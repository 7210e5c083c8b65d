//! In a shader for many launches, the host says where a pooled buffer starts, and whether one is null.
//!
//! ```text
//! global int *p   →   global int *p = params.p_start == ~0 ? NULL : &pool[params.p_start];
//! ```

use super::{Buffer, pointer_into};
use crate::Value;
use crate::family::{Family, Pooled};
use crate::ir_ext::by;
use crate::unit::Unit;
use clport_ir::*;

/// With no sizes to go by, those that are not `const` keep their bindings, since they would be copied twice.
pub(super) fn take_pooled(
    kernel: &Kernel,
    family: &Family,
    buffers: &mut Vec<Buffer>,
    room: u32,
) -> Vec<Buffer> {
    let kind = |buffer: &Buffer| kernel.params[buffer.parameters[0]].kind;
    let is_texture =
        |it: &Buffer| family.has_textures && matches!(kind(it), ParameterKind::Image { .. });
    let (textures, others): (Vec<_>, Vec<_>) = buffers.drain(..).partition(is_texture);
    let is_alone = others.len() == 1;
    let (mut pooled, mut own): (Vec<_>, Vec<_>) =
        others.into_iter().partition(|it| match &family.pooled {
            Pooled::These(parameters) => parameters.contains(&it.parameters[0]),
            Pooled::All => !is_alone,
        });
    if own.len() + usize::from(!pooled.is_empty()) > room as usize {
        own.sort_by_key(|it| matches!(kind(it), ParameterKind::Buffer { is_const: true, .. }));
        pooled.extend(own.drain(room.saturating_sub(1) as usize..));
    }
    buffers.extend(textures.into_iter().chain(own));
    buffers.sort_by_key(|buffer| buffer.parameters[0]);
    pooled
}

/// A pointer into `global` that starts where the host says if it `moves`, and that may be null.
pub(super) fn given_start(
    unit: &mut Unit,
    (parameter, param): (usize, &Parameter),
    global: GlobalId,
    ty: TypeId,
    moves: bool,
    may_be_null: bool,
) -> Expr {
    let mut pointer = pointer_into(unit, global, 0, ty);
    if !moves && !may_be_null {
        return pointer;
    }
    let step = start_alignment(&unit.module.types, param);
    let name = format!("{}_start", param.name);
    let start = unit.value(&name, TypeId::U32, Value::Start { parameter, unit: step });
    if moves {
        // Whatever the kernel casts it to, the host need not align it any further.
        let loosest = &mut unit.module.loosest_alignment;
        *loosest = Some(loosest.map_or(step, |known| known.min(step)));
        let steps = unit.module.types.array(TypeId::U32, step / 4);
        let steps = unit.module.types.pointer(Space::Global, steps);
        let first = pointer_into(unit, global, 0, steps);
        pointer =
            first.wrap(steps, |first| ExprKind::Offset(first, Box::new(start.clone()))).convert(ty);
    }
    match may_be_null {
        true => by(start, BinaryOp::Equal, u32::MAX.into()).select(Expr::zero(ty), pointer),
        false => pointer,
    }
}

/// The bytes that a range of a buffer must start at a multiple of, to be this parameter's argument.
pub fn start_alignment(types: &Types, param: &Parameter) -> u32 {
    match param.kind {
        ParameterKind::Buffer { element, .. } => types.align(element).clamp(4, 16),
        _ => 4,
    }
}
