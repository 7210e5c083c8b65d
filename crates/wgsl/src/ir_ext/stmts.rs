//! Statements and blocks.

use clport_ir::*;
use rustc_hash::FxHashMap;

pub fn assign(place: Expr, value: Expr) -> Stmt {
    let span = place.span.to(value.span);
    StmtKind::Assign(place, value).at(span)
}

pub fn when(condition: Expr, block: Block) -> Stmt {
    let span = condition.span;
    StmtKind::If(condition, block, Vec::new()).at(span)
}

pub fn break_if(condition: Expr) -> Stmt {
    when(condition, vec![StmtKind::Break.into()])
}

pub fn returning(value: Expr) -> Block {
    vec![StmtKind::Return(Some(value)).into()]
}

pub fn atomic_name(op: AtomicOp) -> &'static str {
    match op {
        AtomicOp::Load => "atomicLoad",
        AtomicOp::Store => "atomicStore",
        AtomicOp::Add => "atomicAdd",
        AtomicOp::Subtract => "atomicSub",
        AtomicOp::Min => "atomicMin",
        AtomicOp::Max => "atomicMax",
        AtomicOp::And => "atomicAnd",
        AtomicOp::Or => "atomicOr",
        AtomicOp::Xor => "atomicXor",
        AtomicOp::Exchange => "atomicExchange",
        AtomicOp::CompareExchange => "atomicCompareExchangeWeak",
    }
}

/// Of an operation that WGSL has.
pub fn sub_group_name(op: SubGroupOp) -> String {
    let SubGroupOp::Fold(combiner, reach) = op else { return format!("subgroup{op:?}") };
    match reach {
        sub_group::Reach::All => format!("subgroup{combiner:?}"),
        _ => format!("subgroup{reach:?}{combiner:?}"),
    }
}

pub fn is_comment(stmt: &Stmt) -> bool {
    matches!(stmt.kind, StmtKind::Comment { .. })
}

/// Makes `stmt` declare `var` in place of the variable that it does.
pub fn redeclare(stmt: &mut Stmt, var: VarId) {
    match &mut stmt.kind {
        StmtKind::Declare(declared, _) => *declared = var,
        _ => stmt.result_mut().into_iter().for_each(|result| *result = Some(var)),
    }
}

pub fn any_stmt(block: &[Stmt], test: &dyn Fn(&Stmt) -> bool) -> bool {
    block.iter().any(|stmt| {
        let mut found = test(stmt);
        stmt.blocks(|inner| found = found || any_stmt(inner, test));
        found
    })
}

/// Replaces each statement, inner ones first, by what `expand` adds to the block that it is given.
pub fn expand_stmts(block: &mut Block, expand: &mut dyn FnMut(Stmt, &mut Block)) {
    let old = std::mem::replace(block, Vec::with_capacity(block.len()));
    for mut stmt in old {
        stmt.blocks_mut(|inner| expand_stmts(inner, expand));
        expand(stmt, block);
    }
}

/// Whether `block` holds a `Break` or `Continue` of the loop whose body it is.
pub fn has_loop_jump(block: &[Stmt]) -> bool {
    fn search(block: &[Stmt], in_switch: bool) -> bool {
        block.iter().any(|stmt| match &stmt.kind {
            StmtKind::Break => !in_switch,
            StmtKind::Continue => true,
            StmtKind::If(_, yes, no) => search(yes, in_switch) || search(no, in_switch),
            StmtKind::Switch(_, cases) => cases.iter().any(|case| search(&case.body, true)),
            _ => false,
        })
    }
    search(block, false)
}

/// Whether the end of `block` is never reached.
pub fn ends_in_jump(block: &[Stmt]) -> bool {
    match block.iter().rfind(|stmt| !is_comment(stmt)).map(|stmt| &stmt.kind) {
        Some(StmtKind::Return(_) | StmtKind::Break | StmtKind::Continue) => true,
        Some(StmtKind::If(_, yes, no)) => ends_in_jump(yes) && ends_in_jump(no),
        Some(StmtKind::Switch(_, cases)) => {
            let never_ends = |case: &Case| ends_in_jump(&case.body) && !has_loop_jump(&case.body);
            cases.iter().any(|case| case.is_default) && cases.iter().all(never_ends)
        }
        _ => false,
    }
}

/// Changes each variable that `block` mentions or declares.
pub fn rename_variables(block: &mut [Stmt], rename: &mut dyn FnMut(VarId) -> VarId) {
    walk_stmts_mut(block, &mut |stmt| {
        if let Some(var) = stmt.declared() {
            redeclare(stmt, rename(var));
        }
    });
    walk_exprs_mut(block, &mut |expr| {
        if let ExprKind::Var(var) = &mut expr.kind {
            *var = rename(*var);
        }
    });
}

/// Puts something else in place of each mention of these variables.
pub fn replace_variables(block: &mut [Stmt], by: &FxHashMap<VarId, ExprKind>) {
    walk_exprs_mut(block, &mut |expr| {
        if let ExprKind::Var(var) = expr.kind
            && let Some(kind) = by.get(&var)
        {
            expr.kind = kind.clone();
        }
    });
}

/// Gives a copied block variables of its own. The result maps the old ones to them.
pub fn declare_afresh(block: &mut [Stmt], vars: &mut Arena<Var>) -> FxHashMap<VarId, VarId> {
    let mut fresh = FxHashMap::default();
    walk_stmts(block, &mut |stmt| {
        fresh.extend(stmt.declared().map(|old| (old, vars.add(vars[old].clone()))))
    });
    rename_variables(block, &mut |var| fresh.get(&var).copied().unwrap_or(var));
    fresh
}
