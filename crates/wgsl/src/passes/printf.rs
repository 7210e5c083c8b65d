//! `printf` appends a record to a buffer, and the host does the formatting.
//!
//! ```text
//! printf("%f", x)   →   printf_0(x): reserve five words; store 1, the global id and x's bits
//! ```

use crate::Content;
use crate::ir_ext::*;
use crate::survey::Form;
use crate::unit::Unit;
use clport_ir::{BinaryOp::*, *};

const HEADER_WORDS: u64 = 2;

/// Runs before the launch is settled, so that the ids that it adds are OpenCL's.
pub fn add_ids(unit: &mut Unit) {
    const ID: TypeId = TypeId::vector(Scalar::U32, 3);
    unit.module.formats.iter_mut().for_each(|format| format.arguments.insert(0, ID));
    let id = |dimension| Expr::new(ExprKind::WorkItem(Query::GlobalId, dimension), TypeId::U32);
    unit.edit_bodies(|_, _, body| {
        walk_stmts_mut(body, &mut |stmt| {
            if let StmtKind::Printf { arguments, .. } = &mut stmt.kind {
                arguments.insert(0, construct(ID, (0..3).map(id).collect()));
            }
        });
    });
}

pub fn run(unit: &mut Unit) {
    if unit.has(Form::Printf) {
        let buffer = unit.add_report_buffer("printf_buffer", Content::Printf);
        unit.edit_bodies(|unit, _, body| walk_stmts_mut(body, &mut |it| lower(unit, &buffer, it)));
    }
}

fn lower(unit: &mut Unit, buffer: &Expr, stmt: &mut Stmt) {
    let StmtKind::Printf { format, arguments, result } = &mut stmt.kind else { return };
    let names = std::iter::once("item").chain(std::iter::repeat("value"));
    let params: Vec<_> = names.zip(arguments.iter().map(|value| value.ty)).collect();
    let build = |unit: &mut Unit, id, params| append(unit, id, buffer, *format, params);
    let function = unit.helper(&format!("printf_{format}"), &params, TypeId::I32, build);
    stmt.kind = StmtKind::Call { function, arguments: std::mem::take(arguments), result: *result };
    unit.explain(
        stmt.span,
        "WGSL has no text: the values go to a buffer, and the host formats them",
    );
}

fn words_of(value: Expr) -> Vec<Expr> {
    let scalar = value.ty.lane().unwrap_or(Scalar::U32);
    let lanes = (0..value.ty.lanes()).map(|lane| value.clone().lane(lane));
    let words = lanes.flat_map(|lane| match scalar.size() {
        8 => [0, 1]
            .map(|half| lane.clone().bitcast(TypeId::vector(Scalar::U32, 2)).lane(half))
            .into(),
        _ => vec![lane.bitcast(TypeId::scalar(scalar.unsigned())).convert(TypeId::U32)],
    });
    words.collect()
}

fn append(unit: &mut Unit, id: FunctionId, buffer: &Expr, format: u32, params: Vec<Expr>) -> Block {
    let words: Vec<_> =
        [Expr::u32(format + 1)].into_iter().chain(params.into_iter().flat_map(words_of)).collect();
    let word = |index: Expr| buffer.clone().index(index, TypeId::U32);
    let add = |unit: &mut Unit, index, amount, result| {
        let pointer = unit.address_of(word(Expr::u32(index)));
        Stmt::from(StmtKind::atomic(AtomicOp::Add, pointer, vec![Expr::u32(amount)], result))
    };
    let (used_var, used) = unit.variable(id, "used", TypeId::U32);
    let at = |offset: usize| by(used.clone(), Add, HEADER_WORDS + offset as u64);
    let whole = unit.address_of(buffer.clone());
    let room = unit.native("arrayLength", vec![whole], TypeId::U32);
    let dropped = [vec![add(unit, 1, 1, None)], returning(Expr::i32(-1))].concat();
    let mut body = vec![
        add(unit, 0, words.len() as u32, Some(used_var)),
        when(at(words.len()).binary(Greater, room), dropped),
    ];
    body.extend(
        words.into_iter().enumerate().map(|(offset, value)| assign(word(at(offset)), value)),
    );
    [body, returning(Expr::i32(0))].concat()
}
