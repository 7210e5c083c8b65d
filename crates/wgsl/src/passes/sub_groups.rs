//! Gives a kernel sub-groups of its own size, whatever the device has. Where they fit in the device's, they
//! are parts of those. Elsewhere values pass through local memory, and [`super::barriers`] sees to it that
//! only the work-items that came take part.
//!
//! ```text
//! sub_group_reduce_add(x)   →   subgroupAdd(x)                  on sub-groups of the same size
//! sub_group_shuffle(x, i)   →   subgroupShuffle(x, first + i)   on larger ones
//! sub_group_shuffle(x, i)   →   slots[own] = x; barrier(); y = slots[first + i]; barrier();
//! ```

use crate::SubGroups;
use crate::analysis::launches::Launches;
use crate::ir_ext::*;
use crate::survey::Form;
use crate::unit::Unit;
use clport_ir::sub_group::{Combiner, Reach};
use clport_ir::{BinaryOp::*, *};

const THROUGH_MEMORY: &str = "the device is not known to have sub-groups as large as the kernel's, so the values pass through local memory";

pub fn run(unit: &mut Unit, size: u32, launches: &Launches, device: Option<SubGroups>) {
    if unit.has(Form::SubGroup) {
        unit.sub_groups = device.filter(|device| size <= device.least);
        let is_whole = unit.sub_groups.is_some_and(|device| device.most == size);
        let (in_slots, fast_math) = (unit.sub_groups.is_none(), unit.module.fast_math);
        let stays = |combiner, reach, ty: TypeId| match in_slots {
            true => ty.lane().is_some_and(|it| it.size() == 4),
            false => is_whole && wgsl_has(combiner, reach, ty, fast_math),
        };
        rewrite(unit, |unit, _, op, operands, result, out| match op {
            SubGroupOp::Barrier(fences) => out
                .extend((fences.local || fences.global).then(|| StmtKind::Barrier(fences).into())),
            SubGroupOp::Fold(combiner, reach) if !stays(combiner, reach, operands[0].ty) => {
                let (name, arguments) = library_fold(combiner, reach, size, operands);
                out.push(call(unit, &name, arguments, result))
            }
            _ => out.push(StmtKind::SubGroup { op, operands, result }.into()),
        });
        match unit.sub_groups {
            _ if is_whole || !unit.has(Form::SubGroup) => {}
            Some(_) => within_larger(unit, size),
            None => through_slots(unit, size, launches.most_items()),
        }
        unit.sub_groups = unit.sub_groups.filter(|_| unit.has(Form::SubGroup));
    }
    unit.edit_exprs(|_, expr| {
        if let ExprKind::WorkItem(Query::SubGroupSize, _) = expr.kind {
            *expr = Expr::u32(size).at(expr.span);
        }
    });
}

/// Replaces each sub-group statement by what `lower` adds to a block.
fn rewrite(
    unit: &mut Unit,
    mut lower: impl FnMut(&mut Unit, FunctionId, SubGroupOp, Vec<Expr>, Option<VarId>, &mut Block),
) {
    unit.edit_bodies(|unit, function, body| {
        expand_stmts(body, &mut |stmt, out| {
            let StmtKind::SubGroup { op, operands, result } = stmt.kind else {
                return out.push(stmt);
            };
            // An exchange has no effect but its result.
            if result.is_some() || matches!(op, SubGroupOp::Barrier(_)) {
                let start = out.len();
                lower(unit, function, op, operands, result, out);
                out[start..].iter_mut().for_each(|lowered| lowered.span = stmt.span);
            }
        })
    });
}

fn wgsl_has(combiner: Combiner, reach: Reach, ty: TypeId, fast_math: bool) -> bool {
    let is_arithmetic = matches!(combiner, Combiner::Add | Combiner::Mul);
    // WGSL's least and greatest need not drop a NaN.
    let is_exact = [TypeId::I32, TypeId::U32].contains(&ty)
        || ty == TypeId::F32 && (is_arithmetic || fast_math);
    is_exact && (reach == Reach::All || is_arithmetic && !matches!(reach, Reach::Cluster(_)))
}

fn call(unit: &mut Unit, name: &str, arguments: Vec<Expr>, result: Option<VarId>) -> Stmt {
    let function = unit.linked(name).unwrap_or_else(|| unreachable!("the library has `{name}`"));
    StmtKind::Call { function, arguments, result }.into()
}

/// The name of the function that does it by shuffles, and its arguments.
fn library_fold(
    combiner: Combiner,
    reach: Reach,
    size: u32,
    mut operands: Vec<Expr>,
) -> (String, Vec<Expr>) {
    let (ty, scalar) = (operands[0].ty, operands[0].ty.lane().unwrap_or(Scalar::U32));
    let (cluster, wanted) = match reach {
        Reach::All => (size, 0),
        Reach::Cluster(cluster) => (cluster.min(size), 0),
        Reach::Inclusive => (size, 1),
        Reach::Exclusive => (size, 2),
    };
    operands.push(Expr::constant(ty, combiner.start(scalar, reach)));
    operands.extend([Expr::u32(cluster), Expr::i32(wanted)]);
    (format!("sub_group_{}_{}", combiner.name(), scalar.suffix()), operands)
}

/// Each of the device's sub-groups may hold several of `size`.
fn within_larger(unit: &mut Unit, size: u32) {
    let first = unit.add_global("first_lane", Space::Private, TypeId::U32, None);
    let first = unit.global(first);
    rewrite(unit, |unit, function, op, mut operands, result, out| {
        if op == SubGroupOp::Shuffle {
            operands[1] = first.clone().binary(Add, operands[1].take());
            return out.push(StmtKind::SubGroup { op, operands, result }.into());
        }
        let (var, all) = unit.variable(function, "ballot", TypeId::vector(Scalar::U32, 4));
        out.push(StmtKind::SubGroup { op, operands, result: Some(var) }.into());
        let own =
            unit.soft("ballot_part", vec![all.clone(), first.clone(), Expr::u32(size)], all.ty);
        out.extend(result.map(|var| StmtKind::Declare(var, Some(own)).into()));
    });
    // At the start every invocation takes part, so this counts those before it.
    let (var, lane) = unit.variable(unit.entry, "device_lane", TypeId::U32);
    let op = SubGroupOp::Fold(Combiner::Add, Reach::Exclusive);
    let count = StmtKind::SubGroup { op, operands: vec![Expr::u32(1)], result: Some(var) };
    let start = [count.into(), assign(first, by(lane, And, (!(size - 1)).into()))];
    unit.edit_body(unit.entry, |_, body| _ = body.splice(..0, start));
}

/// `items` is the most in a group.
fn through_slots(unit: &mut Unit, size: u32, items: u32) {
    let ty = unit.module.types.array(TypeId::U32, items);
    let slots = unit.add_global("sub_group_slots", Space::Local, ty, None);
    let slots = unit.address_of(unit.global(slots).index(Expr::u32(0), TypeId::U32));
    rewrite(unit, |unit, function, op, mut operands, result, out| {
        let ty = operands[0].ty;
        unit.explain(operands[0].span, THROUGH_MEMORY);
        if let SubGroupOp::Fold(combiner, reach) = op {
            let (name, mut arguments) = library_fold(combiner, reach, size, operands);
            arguments.insert(0, slots.clone());
            return out.push(call(unit, &format!("{name}_in_slots"), arguments, result));
        }
        if op == SubGroupOp::Ballot {
            let vote = operands.remove(0).convert(TypeId::U32);
            return out.push(call(unit, "ballot_in_slots", vec![slots.clone(), vote], result));
        }
        operands[0] = operands[0].take().bitcast(TypeId::U32);
        operands.insert(0, slots.clone());
        let (var, word) = unit.variable(function, "word", TypeId::U32);
        out.push(call(unit, "shuffle_in_slots", operands, Some(var)));
        out.extend(result.map(|var| StmtKind::Declare(var, Some(word.bitcast(ty))).into()));
    });
    let clear = call(unit, "clear_slot", vec![slots], None);
    unit.edit_body(unit.entry, |_, body| body.insert(0, clear));
}
