//! Small questions about the IR, and short ways to build it, that many passes share.

use clport_ir::*;
use rustc_hash::{FxHashMap, FxHashSet};

/// Whether writing it twice costs nothing, to the device or the reader.
pub fn is_cheap(expr: &Expr) -> bool {
    use ExprKind::*;
    match &expr.kind {
        Constant(_) | Zero | Var(_) | WorkItem(..) => true,
        Field(base, _) | Swizzle(base, _) | Splat(base) => is_cheap(base),
        Index(base, index) => is_cheap(base) && index.as_constant().is_some(),
        Construct(parts) => parts.iter().all(|part| part.as_constant().is_some()),
        _ => false,
    }
}

pub fn has_call(expr: &Expr) -> bool {
    expr.any(&|node| matches!(node.kind, ExprKind::Call(..)))
}

pub fn mentions(expr: &Expr, var: VarId) -> bool {
    expr.any(&|node| node.kind == ExprKind::Var(var))
}

pub fn node_count(expr: &Expr) -> usize {
    let mut count = 0;
    expr.walk(&mut |_| count += 1);
    count
}

/// The variable that a place is, or is part of.
pub fn root_var(place: &Expr) -> Option<VarId> {
    match place.root().kind {
        ExprKind::Var(var) => Some(var),
        _ => None,
    }
}

pub fn root_global(place: &Expr) -> Option<GlobalId> {
    match place.root().kind {
        ExprKind::Global(global) => Some(global),
        _ => None,
    }
}

/// The bits in every lane of a constant whose lanes are all alike.
pub fn uniform_bits(expr: &Expr) -> Option<u64> {
    match &expr.kind {
        ExprKind::Splat(lane) => lane.as_constant(),
        ExprKind::Zero => expr.ty.lane().map(|_| 0),
        _ => expr.as_constant(),
    }
}

/// Moves the direct operands out of `expr`.
pub fn take_operands(expr: &mut Expr) -> Vec<Expr> {
    let mut operands = Vec::new();
    expr.operands_mut(|operand| operands.push(operand.take()));
    operands
}

/// The operation of `model`, on other operands.
pub fn with_operands(model: &Expr, ty: TypeId, operands: Vec<Expr>) -> Expr {
    use ExprKind::*;
    let mut operands = operands.into_iter();
    let mut next = || Box::new(operands.next().unwrap_or(Expr::zero(TypeId::VOID)));
    let kind = match &model.kind {
        Constant(_) | Zero | Var(_) | Global(_) | WorkItem(..) => model.kind.clone(),
        Deref(_) => Deref(next()),
        Field(_, field) => Field(next(), *field),
        Index(..) => Index(next(), next()),
        Swizzle(_, lanes) => Swizzle(next(), lanes.clone()),
        AddressOf(_) => AddressOf(next()),
        Offset(..) => Offset(next(), next()),
        Variant(field, _) => Variant(*field, next()),
        Splat(_) => Splat(next()),
        Unary(op, _) => Unary(*op, next()),
        Binary(op, ..) => Binary(*op, next(), next()),
        Select(..) => Select(next(), next(), next()),
        Convert(_) => Convert(next()),
        Bitcast(_) => Bitcast(next()),
        Construct(_) => Construct(operands.collect()),
        Math(op, _) => Math(*op, operands.collect()),
        Call(function, _) => Call(*function, operands.collect()),
    };
    Expr { kind, ty, span: model.span }
}

pub fn construct(ty: TypeId, mut parts: Vec<Expr>) -> Expr {
    match parts.as_slice() {
        [only] if only.ty == ty => parts.remove(0),
        _ => Expr::new(ExprKind::Construct(parts), ty),
    }
}

/// `left op right`, with a constant in every lane on the right.
pub fn by(left: Expr, op: BinaryOp, right: u64) -> Expr {
    let right = Expr::constant(left.ty, right);
    left.binary(op, right)
}

pub fn not(condition: Expr) -> Expr {
    use BinaryOp::*;
    let Expr { kind, ty, span } = condition;
    let kind = match kind {
        ExprKind::Unary(UnaryOp::Not, inner) => return *inner,
        // A NaN makes an order and its opposite both false.
        ExprKind::Binary(op, a, b)
            if op.is_comparison()
                && (matches!(op, Equal | NotEqual)
                    || !a.ty.lane().is_some_and(Scalar::is_float)) =>
        {
            let opposite = match op {
                Equal => NotEqual,
                NotEqual => Equal,
                Less => GreaterEqual,
                LessEqual => Greater,
                Greater => LessEqual,
                _ => Less,
            };
            ExprKind::Binary(opposite, a, b)
        }
        kind => ExprKind::Unary(UnaryOp::Not, Box::new(Expr { kind, ty, span })),
    };
    Expr { kind, ty, span }
}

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

pub fn is_comment(stmt: &Stmt) -> bool {
    matches!(stmt.kind, StmtKind::Comment { .. })
}

/// Makes `stmt` declare `var` in place of the variable that it does.
pub fn redeclare(stmt: &mut Stmt, var: VarId) {
    match &mut stmt.kind {
        StmtKind::Declare(declared, _) => *declared = var,
        StmtKind::Call { result, .. }
        | StmtKind::Atomic { result, .. }
        | StmtKind::Printf { result, .. } => *result = Some(var),
        _ => {}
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

pub fn for_each_callee(block: &[Stmt], visit: &mut dyn FnMut(FunctionId)) {
    walk_stmts(block, &mut |stmt| {
        stmt.exprs(|expr| {
            expr.walk(&mut |node| {
                if let ExprKind::Call(callee, _) = node.kind {
                    visit(callee);
                }
            });
        });
        if let StmtKind::Call { function, .. } = stmt.kind {
            visit(function);
        }
    });
}

/// The functions that `entry` reaches, each after those it calls.
pub fn callees_first(module: &Module, entry: FunctionId) -> Vec<FunctionId> {
    let mut seen = FxHashSet::default();
    let (mut order, mut stack) = (Vec::new(), vec![(entry, false)]);
    while let Some((id, expanded)) = stack.pop() {
        if expanded {
            order.push(id);
        } else if seen.insert(id) {
            stack.push((id, true));
            let first = stack.len();
            for_each_callee(&module.functions[id].body, &mut |callee| stack.push((callee, false)));
            stack[first..].reverse();
        }
    }
    order
}

/// Whether `test` holds for `ty` or any type that a value of it contains.
pub fn type_contains(types: &Types, ty: TypeId, test: &dyn Fn(TypeId) -> bool) -> bool {
    test(ty)
        || match types[ty] {
            Type::Array(element, _) => type_contains(types, element, test),
            Type::Record(id) => {
                types.records[id].fields.iter().any(|field| type_contains(types, field.ty, test))
            }
            _ => false,
        }
}

/// The element of an array of any rank; any other type is its own.
pub fn innermost(types: &Types, ty: TypeId) -> TypeId {
    match types[ty] {
        Type::Array(element, _) => innermost(types, element),
        _ => ty,
    }
}

/// The type's name, fit to be part of an identifier.
pub fn type_word(types: &Types, ty: TypeId) -> String {
    let name = types.name(ty);
    let words =
        name.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty());
    words.filter(|word| !matches!(*word, "struct" | "union")).collect::<Vec<_>>().join("_")
}

/// The expression nodes of `block`, with those of the functions that it calls.
pub fn weight(block: &[Stmt], callees: &FxHashMap<FunctionId, usize>) -> usize {
    let mut total = 0usize;
    walk_exprs(block, &mut |_| total += 1);
    for_each_callee(block, &mut |callee| {
        total = total.saturating_add(callees.get(&callee).copied().unwrap_or(0))
    });
    total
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

/// Gives a copied block variables of its own. The result maps the old ones to them.
pub fn declare_afresh(block: &mut [Stmt], vars: &mut Arena<Var>) -> FxHashMap<VarId, VarId> {
    let mut fresh = FxHashMap::default();
    walk_stmts(block, &mut |stmt| {
        fresh.extend(stmt.declared().map(|old| (old, vars.add(vars[old].clone()))))
    });
    rename_variables(block, &mut |var| fresh.get(&var).copied().unwrap_or(var));
    fresh
}
